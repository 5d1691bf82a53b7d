import type { Analysis } from '../../analysis/analysis';
import { NO_EVIDENCE } from '../../analysis/examine';
import type { Files } from '../../analysis/input';
import { fileFailure } from '../../analysis/read';
import { judgeOutcome } from '../../core/maths/answers/outcome';
import type { Prediction } from '../../core/statistics/statistics';
import { statedConfidence } from '../../core/trace/stated-confidence';
import type { Trace } from '../../core/trace/trace';
import { correctnessOf } from '../../core/verdict/confidence';
import { builtinModelFolder } from '../../models/onnx/installation';
import { blindScorer } from '../../models/scorers/builtin';
import type { LabelSource } from '../../protocol/labels';
import type { Failure } from '../../protocol/report';
import type { Evaluation } from '../../protocol/trust';
import { f1LeadInterval } from './first-error-f1';
import { labelledBatches, NO_LABELS, samplesOf, type LabelOptions } from './labelled-batches';
import { compareWithLabels, confidenceMeasures, isSettled, measure, type Comparison } from './measures';

const NO_CHECKS = { evidence: NO_EVIDENCE, failure: null };

export async function evaluate(analysis: Analysis, files: Files, options: LabelOptions): Promise<Evaluation> {
  const blind = blindScorer(analysis.runner, builtinModelFolder);
  const [ours, blinds]: [Comparison[], Comparison[]] = [[], []];
  const stated: Prediction[] = [];
  const labelsBy: Partial<Record<LabelSource, number>> = {};
  const problems: Failure[] = [];
  let [unlabelled, isCalibrated, file] = [0, false, ''];

  for await (const batch of labelledBatches(analysis, files, options)) {
    const { job, labelled } = batch;
    problems.push(...batch.failures);
    const samples = await samplesOf(labelled, job, problems);
    const unchecked = samples.map((sample) => ({ ...sample, own: sample.assessment, checks: NO_CHECKS }));
    const blindJob = { ...job, scorer: blind, calibration: undefined };
    for (const sample of await samplesOf(unchecked, blindJob, problems)) {
      ours.push(compareWithLabels(sample.trace.id, sample, sample.own, sample.problem));
      blinds.push(compareWithLabels(sample.trace.id, sample, sample.assessment, sample.problem));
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
    scorer: analysis.job(options).scorer.id,
    ...measure(ours),
    blind: measure(blinds),
    leadInterval: f1LeadInterval(ours.filter(isSettled), blinds.filter(isSettled)),
    labelsBy,
    unlabelled,
    isCalibrated,
    statedConfidence: confidenceMeasures(stated),
    problems,
  };
}

function confidenceIn(trace: Trace): Prediction[] {
  const confidence = statedConfidence(trace);
  const correctness = confidence && correctnessOf(judgeOutcome(trace).outcome);
  return confidence && correctness !== null ? [{ score: confidence.value, isSound: correctness === 1 }] : [];
}
