import { correctnessOf } from '../../core/verdict/confidence';
import { f1LeadInterval } from './first-error-f1';
import { compareWithLabels, isSettled, measure, type Comparison } from './measures';
import { confidenceMeasures } from './reliability';
import type { Prediction } from '../../core/statistics/statistics';
import { judgeOutcome } from '../../core/maths/answers/outcome';
import type { LabelSource } from '../../protocol/labels';
import type { Failure } from '../../protocol/report';
import type { Evaluation } from '../../protocol/trust';
import { builtinModelFolder } from '../../models/onnx/installation';
import { blindScorer } from '../../models/scorers/builtin';
import type { Analysis } from '../../analysis/analysis';
import type { Files } from '../../analysis/input';
import { statedConfidence } from '../../core/trace/stated-confidence';
import type { Trace } from '../../core/trace/trace';
import { examine, NO_EVIDENCE, type Examined } from '../../analysis/examine';
import { labelledBatches, NO_LABELS, type LabelOptions } from './labelled-batches';

export async function evaluate(analysis: Analysis, files: Files, options: LabelOptions): Promise<Evaluation> {
  const blind = blindScorer(analysis.runner, builtinModelFolder);
  const [ours, blinds]: [Comparison[], Comparison[]] = [[], []];
  const stated: Prediction[] = [];
  const labelsBy: Partial<Record<LabelSource, number>> = {};
  const failures = new Failures();
  let [unlabelled, isCalibrated, file] = [0, false, ''];

  for await (const batch of labelledBatches(analysis, files, options)) {
    const { job, labelled } = batch;
    const traces = labelled.map(({ trace }) => trace);
    const examined = await examine(traces, job);
    const blindly = await examine(traces, { ...job, scorer: blind, calibration: undefined }, () => ({
      evidence: NO_EVIDENCE,
      failure: null,
    }));
    failures.all.push(...batch.failures);
    labelled.forEach((truth, index) => {
      const [own, baseline] = [examined[index], blindly[index]];
      if (!own || !baseline || failures.spoil(own, job.name) || failures.spoil(baseline, job.name)) return;
      ours.push(compareWithLabels(own.trace.id, truth, own.assessment, truth.problem));
      blinds.push(compareWithLabels(own.trace.id, truth, baseline.assessment, truth.problem));
      for (const label of truth.labels) if (label) labelsBy[label.by] = (labelsBy[label.by] ?? 0) + 1;
    });
    stated.push(...[...traces, ...batch.unlabelled].flatMap(confidenceIn));
    unlabelled += batch.unlabelled.length;
    isCalibrated ||= job.calibration !== undefined;
    file ||= job.name;
  }

  const problems = failures.all;
  if (ours.length + stated.length === 0 && unlabelled > 0 && problems.every(({ line }) => line !== null)) {
    problems.push({ file, line: null, message: NO_LABELS });
  }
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

/** What went wrong while labelled traces were examined, each cause once. */
export class Failures {
  readonly all: Failure[] = [];
  readonly #told = new Set<string>();

  /** Whether the trace's evidence failed. It must then be left out, since its silence is no verdict. */
  spoil({ failures }: Examined, file: string): boolean {
    const message = failures.checks ?? failures.scorer;
    if (message === null) return false;
    if (!this.#told.has(message)) this.all.push({ file, line: null, message });
    this.#told.add(message);
    return true;
  }
}

function confidenceIn(trace: Trace): Prediction[] {
  const confidence = statedConfidence(trace);
  const correctness = confidence && correctnessOf(judgeOutcome(trace).outcome);
  return confidence && correctness !== null ? [{ score: confidence.value, isSound: correctness === 1 }] : [];
}
