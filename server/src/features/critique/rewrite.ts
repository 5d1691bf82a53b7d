import { assessUnder, examine, judgeInput, type Examined, type FoundTrace } from '../../analysis/examine';
import type { Job } from '../../analysis/job';
import { readSafely } from '../../analysis/read';
import { summaryOf } from '../../analysis/wording';
import { applyEdits, type TextEdit } from '../../core/text/span';
import { passageAt, placeOrder } from '../../core/trace/edits';
import { contextOf } from '../../core/trace/events';
import type { Trace } from '../../core/trace/trace';
import { oldGradeRemoval, withGradedAnswer } from '../../core/verdict/old-grade';
import { splitText } from '../../formats/read';
import type { Consultation } from '../../models/judges/calls/consultation';
import { continued, type Question } from '../../models/judges/calls/question';
import { judgeTrace } from '../../models/judges/judge-trace';
import type { StepJudgement } from '../../models/judges/judgement';
import { tagged } from '../../models/judges/prompts/tags';
import { rewriteQuestion, type Redraft } from '../../models/judges/rewriting';
import type { CritiqueChoices, Declined, Rewrite, RewriteChoices, Standing } from '../../protocol/critique';
import { planOf, verdictsOf } from '../../analysis/critique';
import { redraftEdits } from './redraft-edits';

export type RewriteOrder = RewriteChoices & Pick<CritiqueChoices, 'method'>;

type Rewritten = Examined<{ readonly trace: Trace }>;
type Trial = { readonly edits: readonly TextEdit[]; readonly after: Rewritten } | { readonly fault: string };

/** A rewrite that fails the checks is sent back once. Rejects with the cause if the judge or the source fails. */
export async function rewriteTrace(
  found: FoundTrace,
  order: RewriteOrder,
  consultation: Consultation,
): Promise<Rewrite | Declined> {
  const { record, trace, rangeOf } = found;
  const readOnly = record.readOnly ?? passageAt(trace, order.step).readOnly;
  if (readOnly !== undefined) return { declined: readOnly };
  if (
    trace.steps
      .slice(order.step, order.extent === 'step' ? order.step + 1 : undefined)
      .some(({ call }) => call)
  )
    return {
      declined:
        'A tool call cannot be rewritten, since its result would no longer fit. Change the prompt instead.',
    };

  const input = judgeInput(trace, found.evidence, found.check);
  const known = (await judgeTrace(input, planOf([], order), consultation)).steps;
  const judged = known[order.step];
  const critique = judged && 'verdict' in judged ? judged : null;
  const question = rewriteQuestion({
    ...order,
    ...input,
    critique,
    room: (await consultation.budget()).room,
  });
  const asked: Question<Redraft>[] = [];
  const ask = async (messages = question.messages): Promise<Redraft> => {
    asked.push({ ...question, messages });
    return (await consultation.ask({ ...question, messages })).value;
  };
  let trial: Trial | undefined;
  try {
    const offered = order.extent === 'step' ? critique?.rewrite : null;
    const draft = offered ? { steps: [offered], closing: null } : await ask();
    trial = await tryOut(draft, found, order);
    if ('fault' in trial) {
      const turn = `That rewrite fails a check:\n${tagged('calculator', trial.fault)}\nGive the whole JSON object again.`;
      const second = await ask(continued(question.messages, JSON.stringify(draft), turn));
      trial = await tryOut(second, found, order);
    }
  } finally {
    // From the cache, a failed rewrite would fail the same way every time.
    if (!trial || 'fault' in trial) for (const each of asked) await consultation.forget(each);
  }
  if ('fault' in trial) return { declined: `The judge's rewrite failed the checks twice. ${trial.fault}` };

  // The checks passing it is no verdict. The reply is kept, so the critique shows as soon as the rewrite is applied.
  const { after } = trial;
  const plan = planOf([order.step], { method: order.method });
  const anew = await judgeTrace(judgeInput(after.trace, after.evidence, found.check), plan, consultation);
  consultation.signal.throwIfAborted();
  return {
    edits: trial.edits.map(({ span, newText }) => ({ range: rangeOf(span), newText })),
    expected: { range: rangeOf({ start: 0, end: record.text.length }), text: record.text },
    before: standingOf(found, known, found.job, order.step),
    after: standingOf(after, anew.steps, found.job, order.step),
    usage: consultation.usage,
  };
}

/** Makes the edits to a copy of the record, and reads and examines that as any other. */
async function tryOut(draft: Redraft, found: FoundTrace, order: RewriteChoices): Promise<Trial> {
  const { record, job } = found;
  const edits = redraftEdits(found, order, draft);
  const text = applyEdits(record.text, edits);
  const trace = readSafely({ ...record, text }, job).traces[found.trace.place.trace];
  const isOneRecord = record.kind !== 'text' || splitText(text, job.name, job).length === 1;
  const isIntact = trace && isOneRecord && keepsItsFrame(found.trace, trace, order);
  const [after] = isIntact ? await examine([{ trace: withGradedAnswer(trace, found.trace) }], job) : [];
  if (!after)
    return { fault: 'It holds a label or a separator that changes how the rest of the trace reads.' };
  if (after.failures.checks !== null) throw new Error(after.failures.checks);

  const added = after.trace.steps.length - found.trace.steps.length;
  const last = order.extent === 'step' ? order.step + Math.max(0, added) : Infinity;
  const error = after.assessment.findings.find(
    ({ severity, place }) =>
      severity === 'error' && placeOrder(place) >= order.step && placeOrder(place) <= last,
  );
  if (error) return { fault: error.message };
  return { edits: [...edits, ...oldGradeRemoval(found.trace, after.trace)], after };
}

/** What a rewrite must leave alone. */
function keepsItsFrame(before: Trace, after: Trace, { step, extent }: RewriteChoices): boolean {
  const frameOf = (trace: Trace): string =>
    JSON.stringify([
      trace.problem?.text,
      trace.references,
      [...contextOf(trace), ...trace.steps.slice(0, step)].map(({ text }) => text),
      extent === 'step' && trace.answer?.text,
    ]);
  return after.steps.length > step && frameOf(before) === frameOf(after);
}

function standingOf(
  examined: Rewritten,
  judgements: readonly StepJudgement[],
  job: Job,
  step: number,
): Standing {
  const { trace, verdict } = examined;
  const [assessment, judged] = [assessUnder(job, examined, verdictsOf(judgements)), judgements[step]];
  return {
    summary: summaryOf({ ...examined, assessment }, trace.notes),
    verdict: judged && 'verdict' in judged ? judged.verdict : null,
    score: assessment.score,
    stepScore: assessment.steps[step]?.score ?? null,
    answer: verdict.answer?.text ?? null,
    outcome: verdict.outcome,
  };
}
