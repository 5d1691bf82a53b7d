import { gatherEvidence } from '../../core/checks/evidence';
import { suspectSteps, withJudgeDoubts } from '../../core/verdict/judge-doubts';
import type { Consultation } from '../../models/judges/calls/consultation';
import { estimateCalls, judgeTrace, type Plan } from '../../models/judges/judge-trace';
import { NOT_ASKED, type StepJudgement } from '../../models/judges/judgement';
import type { CritiqueChoices, CritiquedTrace, Judgement } from '../../protocol/critique';
import { sourceSpan } from '../../core/text/passage';
import { textAt } from '../../core/text/span';
import type { Trace } from '../../core/trace/trace';
import { runChecks, type Examined } from '../../analysis/examine';
import type { Job } from '../../analysis/options';
import { withGates } from '../../analysis/with-gates';
import { passageAt } from '../../core/trace/edits';
import { reportTrace, sourceOf, type Source } from '../../analysis/trace-report';
import type { PlacedTrace } from '../../analysis/target';

export function planFor({ trace, examination }: Examined, choices: CritiqueChoices): Plan {
  const { steps = 'all' } = choices;
  const wanted =
    steps === 'all'
      ? trace.steps.keys()
      : steps === 'suspects'
        ? suspectSteps(examination.assessment)
        : [steps];
  return planOf(wanted, choices);
}

export function planOf(
  wanted: Iterable<number>,
  { method = 'stepwise', effort = 'quick', dismissed = [] }: CritiqueChoices,
): Plan {
  return { method, effort, dismissed, wanted: new Set(wanted) };
}

export async function critiqueTrace(
  placed: PlacedTrace,
  job: Job,
  plan: Plan,
  consultation: Consultation,
): Promise<CritiquedTrace> {
  const { trace, examination } = placed;
  const source = sourceOf(placed.record, job.name);
  consultation.tell({ kind: 'begin', steps: [...plan.wanted], estimate: estimateCalls(trace, plan) });
  const { reasoning, evidence } = runChecks(trace);
  const { steps, rubric, tracks } = await judgeTrace(
    { reasoning, evidence, check: gatherEvidence },
    plan,
    consultation,
    (step, judged) =>
      consultation.tell({ kind: 'step', step, judgement: inSource(judged, step, trace, source) }),
  );
  const verdicts = steps.map((judged) => ('verdict' in judged ? judged : null));
  const assessment = withJudgeDoubts(examination.assessment, verdicts);
  const report = reportTrace({ trace, examination: { ...examination, assessment } }, source, job);
  const { method, effort } = plan;
  return {
    ...withGates(report, placed, job.gates ?? []),
    steps: report.steps.map((step, index) => ({
      ...step,
      ...inSource(steps[index] ?? NOT_ASKED, index, trace, source),
    })),
    systemPrompt: trace.context.find(({ role }) => role === 'system')?.text ?? null,
    review: { judge: consultation.judge, method, effort, rubric, tracks, usage: consultation.usage },
  };
}

function inSource(judged: StepJudgement, step: number, trace: Trace, { rangeOf }: Source): Judgement {
  if (!('verdict' in judged)) return { critique: null, unjudged: judged };
  const passage = passageAt(trace, step);
  const {
    span: { start, end },
    ...critique
  } = judged;
  const span = { start, end };
  const quote = { text: textAt(passage.text, span), span, range: rangeOf(sourceSpan(passage, span)) };
  return { critique: { ...critique, quote }, unjudged: null };
}
