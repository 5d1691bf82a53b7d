import { sourceSpan } from '../core/text/passage';
import { textAt } from '../core/text/span';
import { passageAt } from '../core/trace/edits';
import type { Trace } from '../core/trace/trace';
import type { Assessment } from '../core/verdict/assess';
import type { Judged, JudgeVerdict } from '../core/verdict/judge-verdict';
import { isDoubted } from '../core/verdict/step-verdict';
import type { Citations } from '../models/judges/citations';
import { estimateCalls, judgeTrace, type Plan } from '../models/judges/judge-trace';
import type { StepJudgement } from '../models/judges/judgement';
import type {
  CallEstimate,
  Citation,
  CritiqueChoices,
  CritiquedTrace,
  Judgement,
  Review,
  Unjudged,
} from '../protocol/critique';
import { assessUnder, judgeInput, type Examined, type FoundTrace } from './examine';
import type { JudgeJob } from './judge';
import { reportTrace } from './report';

export function planFor({ trace, assessment, verdict }: Examined, choices: CritiqueChoices): Plan {
  const { steps = 'all' } = choices;
  if (steps === 'all') return planOf(trace.steps.keys(), choices);
  return planOf(
    steps === 'suspects' ? suspectSteps(assessment, verdict.outcome === 'incorrect') : [steps],
    choices,
  );
}

export function planOf(
  wanted: Iterable<number>,
  { method = 'stepwise', effort = 'quick', dismissed = [] }: CritiqueChoices,
): Plan {
  return { method, effort, dismissed, wanted: new Set(wanted) };
}

/** For all of its steps. */
export function estimateFor(trace: Trace, choices: CritiqueChoices): CallEstimate {
  return estimateCalls(trace, planOf(trace.steps.keys(), choices));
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
  consultation.tell({ kind: 'begin', steps: [...plan.wanted], estimate: estimateCalls(trace, plan) });
  const input = judgeInput(trace, evidence, found.check);
  const { steps, rubric, tracks } = await judgeTrace(input, plan, consultation, (step, judged) =>
    consultation.tell({ kind: 'step', step, judgement: inSource(judged, step) }),
  );
  const { method, effort } = plan;
  if (plan.wanted.size > 0 && steps.some((judged) => 'verdict' in judged))
    await judge.remember({ problem: trace.problem?.text ?? null, steps: trace.steps }, method);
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
    !each || 'verdict' in each ? each : each.kind === 'failed' ? 'failed' : null,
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
