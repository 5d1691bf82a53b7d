import { judgeInput, type Examined } from '../../analysis/examine';
import { reportTrace } from '../../analysis/report';
import type { FoundTrace } from '../../analysis/target';
import { sourceSpan } from '../../core/text/passage';
import { textAt } from '../../core/text/span';
import { passageAt } from '../../core/trace/edits';
import type { Trace } from '../../core/trace/trace';
import { suspectSteps, withJudgeDoubts } from '../../core/verdict/judge-doubts';
import type { Consultation } from '../../models/judges/calls/consultation';
import { estimateCalls, judgeTrace, type Plan } from '../../models/judges/judge-trace';
import { NOT_ASKED, type StepJudgement } from '../../models/judges/judgement';
import type { CallEstimate, CritiqueChoices, CritiquedTrace, Judgement } from '../../protocol/critique';

export function planFor({ trace, assessment }: Examined, choices: CritiqueChoices): Plan {
  const { steps = 'all' } = choices;
  if (steps === 'all') return planOf(trace.steps.keys(), choices);
  return planOf(steps === 'suspects' ? suspectSteps(assessment) : [steps], choices);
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

export async function critiqueTrace(
  found: FoundTrace,
  plan: Plan,
  consultation: Consultation,
): Promise<CritiquedTrace> {
  const { trace, evidence, rangeOf } = found;
  const inSource = (judged: StepJudgement, step: number): Judgement => {
    if (!('verdict' in judged)) return { critique: null, unjudged: judged };
    const [passage, { span: where, ...critique }] = [passageAt(trace, step), judged];
    const span = { start: where.start, end: where.end };
    const quote = { text: textAt(passage.text, span), span, range: rangeOf(sourceSpan(passage, span)) };
    return { critique: { ...critique, quote }, unjudged: null };
  };
  consultation.tell({ kind: 'begin', steps: [...plan.wanted], estimate: estimateCalls(trace, plan) });
  const input = judgeInput(trace, evidence, found.check);
  const { steps, rubric, tracks } = await judgeTrace(input, plan, consultation, (step, judged) =>
    consultation.tell({ kind: 'step', step, judgement: inSource(judged, step) }),
  );
  const verdicts = steps.map((judged) => ('verdict' in judged ? judged : null));
  const assessment = withJudgeDoubts(found.assessment, verdicts);
  const report = reportTrace({ ...found, assessment });
  const { method, effort } = plan;
  return {
    ...report,
    steps: report.steps.map((step, index) => ({ ...step, ...inSource(steps[index] ?? NOT_ASKED, index) })),
    systemPrompt: trace.events.find(({ kind }) => kind === 'system')?.text.text ?? null,
    review: { judge: consultation.judge, method, effort, rubric, tracks, usage: consultation.usage },
  };
}
