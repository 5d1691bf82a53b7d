import { rangeFinder } from '../../formats/record';
import { splitText } from '../../formats/read';
import type { Consultation } from '../../judges/calls/consultation';
import { continued } from '../../judges/calls/question';
import { judgeTrace } from '../../judges/judge-trace';
import { tagged } from '../../judges/prompts/material';
import { rewriteQuestion, type Redraft } from '../../judges/rewriting';
import type { CritiqueChoices, Declined, Rewrite, RewriteChoices, Standing } from '../../protocol/critique';
import { applyEdits, type TextEdit } from '../../text/span';
import type { Trace } from '../../trace/trace';
import { examine, runChecks, type Examined } from '../examine';
import { readSafely } from '../read-safely';
import { placeOrder, passageAt } from '../trace-edits';
import { summaryOf } from '../wording';
import { planOf } from './critique-trace';
import { redraftEdits } from './redraft-edits';
import type { FoundTrace } from './target';

export type RewriteOrder = RewriteChoices & Pick<CritiqueChoices, 'method'>;

type Trial = { readonly edits: readonly TextEdit[]; readonly after: Examined } | { readonly fault: string };

/** A rewrite that fails the checks is sent back once. Rejects with the cause if the judge or the source fails. */
export async function rewriteTrace(
  found: FoundTrace,
  order: RewriteOrder,
  consultation: Consultation,
): Promise<Rewrite | Declined> {
  const { record, trace } = found;
  const readOnly = record.readOnly ?? passageAt(trace, order.step).readOnly;
  if (readOnly !== undefined) return { declined: readOnly };

  const { reasoning, evidence } = runChecks(trace);
  const judged = (await judgeTrace({ reasoning, evidence }, planOf([], order), consultation)).steps[
    order.step
  ];
  const critique = judged && 'verdict' in judged ? judged : null;
  const question = rewriteQuestion({ ...order, reasoning, evidence, critique, room: consultation.room });
  const draft: Redraft =
    order.extent === 'step' && critique?.rewrite
      ? { steps: [critique.rewrite], closing: null }
      : (await consultation.ask(question)).value;

  let trial = await tryOut(draft, found, order);
  if ('fault' in trial) {
    const turn = `That rewrite fails a check:\n${tagged('calculator', trial.fault)}\nGive the whole JSON object again.`;
    const messages = continued(question.messages, JSON.stringify(draft), turn);
    trial = await tryOut((await consultation.ask({ ...question, messages })).value, found, order);
  }
  if ('fault' in trial) return { declined: `The judge's rewrite failed the checks twice. ${trial.fault}` };

  const rangeOf = rangeFinder(record);
  return {
    edits: trial.edits.map(({ span, newText }) => ({ range: rangeOf(span), newText })),
    expected: { range: rangeOf({ start: 0, end: record.text.length }), text: record.text },
    before: standingOf(found, order.step),
    after: standingOf(trial.after, order.step),
    usage: consultation.usage,
  };
}

/** Makes the edits to a copy of the record, and reads and examines that as any other. */
async function tryOut(draft: Redraft, found: FoundTrace, order: RewriteChoices): Promise<Trial> {
  const { record, job, position } = found;
  const edits = redraftEdits(found, order, draft);
  const text = applyEdits(record.text, edits);
  const trace = readSafely({ ...record, text }, job).traces[position];
  const isOneRecord = record.kind !== 'text' || splitText(text, job.name, job).length === 1;
  const isIntact = trace && isOneRecord && keepsItsFrame(found.trace, trace, order);
  // The log's grade was given to the old answer.
  const [after] = isIntact
    ? await examine([{ ...trace, metadata: { ...trace.metadata, grade: null } }], job)
    : [];
  if (!after)
    return { fault: 'It holds a label or a separator that changes how the rest of the trace reads.' };
  if (after.examination.failures.checks !== null) throw new Error(after.examination.failures.checks);

  const added = after.trace.steps.length - found.trace.steps.length;
  const last = order.extent === 'step' ? order.step + Math.max(0, added) : Infinity;
  const error = after.examination.assessment.findings.find(
    ({ severity, place }) =>
      severity === 'error' && placeOrder(place) >= order.step && placeOrder(place) <= last,
  );
  return error ? { fault: error.message } : { edits, after };
}

/** What a rewrite must leave alone. */
function keepsItsFrame(before: Trace, after: Trace, { step, extent }: RewriteChoices): boolean {
  const frameOf = ({ problem, references, context, steps, answer }: Trace): string =>
    JSON.stringify([
      problem?.text,
      references,
      [...context, ...steps.slice(0, step)].map(({ text }) => text),
      extent === 'step' && answer?.text,
    ]);
  return after.steps.length > step && frameOf(before) === frameOf(after);
}

function standingOf({ trace, examination }: Examined, step: number): Standing {
  const { assessment, verdict } = examination;
  return {
    summary: summaryOf(examination, trace.notes),
    score: assessment.score,
    stepScore: assessment.steps[step]?.score ?? null,
    answer: verdict.answer?.text ?? null,
    outcome: verdict.outcome,
  };
}
