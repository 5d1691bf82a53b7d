import { sourceSpan } from '../core/text/passage';
import { textAt } from '../core/text/span';
import { passageAt } from '../core/trace/edits';
import type { Trace } from '../core/trace/trace';
import type { Assessment } from '../core/verdict/assess';
import type { Judged, JudgeVerdict } from '../core/verdict/judge-verdict';
import { isDoubted } from '../core/verdict/step-verdict';
import type { Budget } from '../models/judges/calls/context-size';
import type { Citations } from '../models/judges/citations';
import { judgeTrace } from '../models/judges/judge-trace';
import type { StepJudgement } from '../models/judges/judgement';
import { estimateCalls, type Plan } from '../models/judges/plan';
import {
  DEFAULT_METHOD,
  type CallEstimate,
  type Citation,
  type CritiqueChoices,
  type CritiquedTrace,
  type Judgement,
  type Review,
  type Unjudged,
} from '../protocol/critique';
import { assessUnder, judgeInput, type Examined, type FoundTrace } from './examine';
import type { JudgeJob } from './judge';
import { reportTrace } from './report';

export function planFor({ trace, assessment, verdict }: Examined, choices: CritiqueChoices): Plan {
  const { steps = 'all' } = choices;
  if (typeof steps === 'number') return planOf([steps], choices);
  const isAnswerWrong = verdict.outcome === 'incorrect';
  return planOf(
    steps === 'all' ? trace.steps.keys() : suspectSteps(assessment, isAnswerWrong),
    choices,
    assessment,
  );
}

export function planOf(
  wanted: Iterable<number>,
  { method = DEFAULT_METHOD, effort = 'quick', dismissed = [] }: CritiqueChoices,
  assessment?: Assessment,
): Plan {
  const suspects = assessment?.suspects.map(({ step }) => step) ?? [];
  return { method, effort, dismissed, suspects, wanted: new Set(wanted) };
}

/** For all of its steps. */
export function estimateFor(trace: Trace, choices: CritiqueChoices, budget: Budget): CallEstimate {
  return estimateCalls(trace, planOf(trace.steps.keys(), choices), budget);
}

export async function critiqueTrace(found: FoundTrace, plan: Plan, judge: JudgeJob): Promise<CritiquedTrace> {
  const { trace, evidence, rangeOf } = found;
  const located = (cited: Citations['source']): Citation | null =>
    cited && { text: cited.text, range: cited.passage && rangeOf(sourceSpan(cited.passage)) };
  const inSource = (judged: StepJudgement, step: number): Judgement => {
    if (!('verdict' in judged)) return { critique: null, unjudged: judged };
    const [passage, { span: where, instruction, source, ...critique }] = [passageAt(trace, step), judged];
    const span = { start: where.start, end: where.end };
    const quote = { text: textAt(passage.text, span), span, range: rangeOf(sourceSpan(passage, span)) };
    return {
      critique: { ...critique, quote, instruction: located(instruction), source: located(source) },
      unjudged: null,
    };
  };
  const consultation = judge.consult();
  const { method, effort } = plan;
  const [knownAs, mayCall] = [
    { problem: trace.problem?.text ?? null, steps: trace.steps },
    plan.wanted.size > 0,
  ];
  const last = mayCall ? null : await judge.lastUsedOn(knownAs);
  const budget = (last?.method === method ? last.budget : null) ?? (await consultation.budget(mayCall));
  consultation.tell({ kind: 'begin', steps: [...plan.wanted], estimate: estimateCalls(trace, plan, budget) });
  const input = judgeInput(trace, evidence, found.check);
  const { steps, rubric, tracks } = await judgeTrace(
    input,
    { ...plan, budget },
    consultation,
    (step, judged) => consultation.tell({ kind: 'step', step, judgement: inSource(judged, step) }),
  );
  if (mayCall && steps.some((judged) => 'verdict' in judged))
    await judge.remember(knownAs, { method, budget });
  const review = { judge: consultation.judge, method, effort, rubric, tracks, usage: consultation.usage };
  return withJudgements(found, steps.map(inSource), review);
}

/** The trace's report with what a judge said of each step among the evidence. */
export function withJudgements(
  found: Examined,
  judgements: readonly Judgement[],
  review: Review,
): CritiquedTrace {
  const judged = verdictsOf(
    judgements.map(({ critique, unjudged }) =>
      critique ? { ...critique, span: critique.quote.span } : unjudged,
    ),
  );
  const report = reportTrace({ ...found, assessment: assessUnder(found.job, found, judged) });
  return {
    ...report,
    steps: report.steps.map((step, index) => {
      const { critique = null, unjudged = null } = judgements[index] ?? {};
      return { ...step, critique, unjudged };
    }),
    systemPrompt: found.trace.events.find(({ kind }) => kind === 'system')?.text.text ?? null,
    review,
  };
}

export function verdictsOf(judgements: readonly (JudgeVerdict | Unjudged | null)[]): Judged {
  return judgements.map((each) =>
    !each || 'verdict' in each ? each : each.kind === 'failed' || each.kind === 'skipped' ? each.kind : null,
  );
}

/** A step that nothing has scored, such as a tool call, is not above suspicion. */
function suspectSteps({ steps, firstError, suspects }: Assessment, isAnswerWrong: boolean): number[] {
  const named = isAnswerWrong ? suspects.map(({ step }) => step) : [firstError];
  return steps.flatMap((step, index) => {
    const isFaulty = step.label === 'incorrect' && step.correctedBy === null;
    return isFaulty || step.score === null || isDoubted(step) || named.includes(index) ? index : [];
  });
}
