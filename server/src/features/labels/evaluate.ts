import type { Analysis } from '../../analysis/analysis';
import { planOf, verdictsOf } from '../../analysis/critique';
import { assessUnder, judgeInput, NO_EVIDENCE } from '../../analysis/examine';
import type { Files } from '../../analysis/input';
import type { Job } from '../../analysis/job';
import type { JudgeJob } from '../../analysis/judge';
import { fileFailure } from '../../analysis/read';
import { inOrder } from '../../analysis/scheduler';
import { judgeOutcome } from '../../core/maths/answers/outcome';
import type { Prediction } from '../../core/statistics/statistics';
import { statedConfidence } from '../../core/trace/stated-confidence';
import type { Trace } from '../../core/trace/trace';
import { correctnessOf } from '../../core/verdict/confidence';
import { judgeTrace } from '../../models/judges/judge-trace';
import { builtinModelFolder } from '../../models/onnx/installation';
import { blindScorer } from '../../models/scorers/builtin';
import type { CritiqueChoices } from '../../protocol/critique';
import type { LabelSource } from '../../protocol/labels';
import { isBeyondScorer } from '../../protocol/marks';
import type { Failure } from '../../protocol/report';
import type { Evaluation } from '../../protocol/trust';
import { f1LeadInterval } from './first-error-f1';
import {
  labelledBatches,
  NO_LABELS,
  samplesOf,
  tellingOnce,
  type LabelOptions,
  type Sample,
} from './labelled-batches';
import { compareWithLabels, confidenceMeasures, isSettled, measure, type Comparison } from './measures';

export interface JudgeUnderTest {
  readonly name: string;
  readonly job: JudgeJob;
  readonly choices: CritiqueChoices;
}

const NO_CHECKS = { evidence: NO_EVIDENCE, failure: null };

/** Measures the verdict before it knows the outcome, which would give away that a trace has an error. */
export async function evaluate(
  analysis: Analysis,
  files: Files,
  options: LabelOptions,
  judge?: JudgeUnderTest,
): Promise<Evaluation> {
  const blind = blindScorer(analysis.runner, builtinModelFolder);
  const [ours, blinds]: [Comparison[], Comparison[]] = [[], []];
  const stated: Prediction[] = [];
  const labelsBy: Partial<Record<LabelSource, number>> = {};
  const problems: Failure[] = [];
  const leftOut = new Map<string, number>();
  let [unlabelled, unscored, isCalibrated, file] = [0, 0, false, ''];

  for await (const batch of labelledBatches(analysis, files, options)) {
    const { job, labelled } = batch;
    const leaveOut = (cause: string): void => {
      leftOut.set(cause, (leftOut.get(cause) ?? 0) + 1);
      tellingOnce(problems, job)(cause);
    };
    problems.push(...batch.failures);
    const examined = await samplesOf(labelled, job, leaveOut);
    const samples = judge ? await allJudged(examined, job, judge, leaveOut) : examined;
    job.signal?.throwIfAborted();
    const unchecked = samples.map((sample) => ({ ...sample, own: sample.assessment, checks: NO_CHECKS }));
    const blindJob = { ...job, scorer: blind, calibration: undefined };
    for (const sample of await samplesOf(unchecked, blindJob, leaveOut)) {
      ours.push(compareWithLabels(sample.trace.id, sample, sample.own, sample.problem));
      blinds.push(compareWithLabels(sample.trace.id, sample, sample.assessment, sample.problem));
      if (isBeyondScorer(sample.own)) unscored++;
      for (const label of sample.labels) if (label) labelsBy[label.by] = (labelsBy[label.by] ?? 0) + 1;
    }
    stated.push(...[...labelled.map(({ trace }) => trace), ...batch.unlabelled].flatMap(confidenceIn));
    unlabelled += batch.unlabelled.length;
    isCalibrated ||= job.calibration !== undefined;
    file ||= job.name;
  }

  if (ours.length + stated.length === 0 && unlabelled > 0 && problems.every(({ line }) => line !== null))
    problems.push(fileFailure(file, NO_LABELS));
  return {
    schema: 1,
    scorer: judge?.name ?? analysis.job(options).scorer.id,
    critiques: judge ? { judge: judge.name, traces: ours.length } : null,
    ...measure(ours),
    blind: measure(blinds),
    leadInterval: f1LeadInterval(ours.filter(isSettled), blinds.filter(isSettled)),
    labelsBy,
    unlabelled,
    unscored,
    leftOut: Array.from(leftOut, ([cause, traces]) => ({ cause, traces })),
    isCalibrated,
    statedConfidence: confidenceMeasures(stated),
    problems,
  };
}

/** A few at a time, so that a trace is finished and cached before many others are begun. */
async function allJudged(
  samples: readonly Sample[],
  job: Job,
  judge: JudgeUnderTest,
  leaveOut: (cause: string) => void,
): Promise<Sample[]> {
  const all: Sample[] = [];
  for await (const each of inOrder(samples, judge.job.concurrency, (one) =>
    judged(one, job, judge, leaveOut),
  ))
    all.push(...each);
  return all;
}

/** A trace that the judge could not read in full is left out, or the scorer would be measured in its place. */
async function judged(
  sample: Sample,
  job: Job,
  judge: JudgeUnderTest,
  leaveOut: (cause: string) => void,
): Promise<Sample[]> {
  const { trace, evidence } = sample;
  const consultation = judge.job.consult();
  const budget = await consultation.budget();
  const plan = { ...planOf(trace.steps.keys(), judge.choices, sample.assessment), budget };
  const { steps } = await judgeTrace(judgeInput(trace, evidence), plan, consultation);
  const [cause] = steps.flatMap((step) =>
    'kind' in step && (step.kind === 'failed' || step.kind === 'cancelled') ? step.cause : [],
  );
  if (cause !== undefined) {
    leaveOut(`The judge failed: ${cause}`);
    return [];
  }
  await judge.job.remember(
    { problem: trace.problem?.text ?? null, steps: trace.steps },
    { method: plan.method, budget },
  );
  return [{ ...sample, assessment: assessUnder(job, sample, verdictsOf(steps)) }];
}

function confidenceIn(trace: Trace): Prediction[] {
  const confidence = statedConfidence(trace);
  const correctness = confidence && correctnessOf(judgeOutcome(trace).outcome);
  return confidence && correctness !== null ? [{ score: confidence.value, isSound: correctness === 1 }] : [];
}
