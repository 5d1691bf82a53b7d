import { shareInterval } from '../../core/statistics/intervals';
import {
  areaUnderCurve,
  binsOf,
  brierScore,
  calibrationError,
  mean,
  share,
  type Prediction,
} from '../../core/statistics/statistics';
import { groupBy } from '../../core/text/group-by';
import type { Severity } from '../../core/trace/finding';
import type { Assessment } from '../../core/verdict/assess';
import { confidenceReward, isConfidentlyWrong } from '../../core/verdict/confidence';
import type { Accuracy, ConfidenceMeasures, FlagMeasures, Measures, Reliability } from '../../protocol/trust';
import { f1Interval, firstErrorF1, type Guess } from './first-error-f1';
import type { Standing } from './step-labels';

type Truth = Pick<Standing, 'firstError'> & Partial<Standing>;

/** A trace's labels beside our verdict on it. It holds no text, so a whole file's worth fits in memory. */
export interface Comparison extends Guess {
  readonly open: readonly number[];
  readonly steps: readonly ComparedStep[];
  readonly suspects: readonly number[];
  readonly hasError: boolean;
  readonly hasWarning: boolean;
}

interface ComparedStep {
  readonly isSound: boolean;
  readonly score: number | null;
  readonly isTicked: boolean;
  readonly flag: Exclude<Severity, 'info'> | null;
}

const PROCESSBENCH_ID = /^(gsm8k|math|olympiadbench|omnimath)-\d+$/;

/** `problem` is any key that the samples of one problem share. */
export function compareWithLabels(
  id: string,
  given: Truth,
  assessment: Assessment,
  problem = id,
): Comparison {
  const truth = withErrorPlaced(given, assessment);
  const placesWith = (severity: Severity): Set<number | string> =>
    new Set(assessment.findings.filter((finding) => finding.severity === severity).map(({ place }) => place));
  const [errors, warnings] = [placesWith('error'), placesWith('warning')];
  const steps = labelledSteps(assessment.steps, truth).map(({ step, index, isSound }): ComparedStep => ({
    isSound,
    score: step.score,
    isTicked: step.label === 'correct',
    flag: errors.has(index) ? 'error' : warnings.has(index) ? 'warning' : null,
  }));
  return {
    problem,
    subset: subsetOf(id),
    firstError: truth.firstError,
    open: given.open ?? [],
    guess: assessment.firstError,
    steps,
    suspects: assessment.suspects.map(({ step }) => step),
    hasError: errors.size > 0,
    hasWarning: warnings.size > 0,
  };
}

/** Those with a label, up to the first error: a score takes the steps before it to be sound, unless it is a sentence's. */
export function labelledSteps<Step>(
  steps: readonly Step[],
  { firstError, open, later = [] }: Truth,
): { step: Step; index: number; isSound: boolean }[] {
  const unlabelled = new Set(open);
  const upToError = steps
    .slice(0, firstError === null ? undefined : firstError + 1)
    .flatMap((_, index) => (unlabelled.has(index) ? [] : { index, isSound: index !== firstError }));
  return [...upToError, ...later].flatMap((label) => {
    const step = steps[label.index];
    return step === undefined ? [] : { step, ...label };
  });
}

/**
 * A wrong message does not say which of its steps is wrong, so it counts as one: the step that we name there, or else
 * its weakest. The message's earlier steps are then neither sound nor wrong.
 */
function withErrorPlaced(truth: Truth, assessment: Assessment): Truth {
  const { firstError, firstErrorUntil, open = [] } = truth;
  if (firstError === null || firstErrorUntil === undefined) return truth;
  const steps = Array.from({ length: firstErrorUntil - firstError + 1 }, (_, offset) => firstError + offset);
  const scoreOf = (step: number): number => assessment.steps[step]?.score ?? 1;
  const named = [assessment.firstError, ...assessment.suspects.map(({ step }) => step)];
  const placed =
    named.find((step) => step !== null && steps.includes(step)) ??
    steps.reduce((weakest, step) => (scoreOf(step) < scoreOf(weakest) ? step : weakest));
  return { firstError: placed, open: [...open, ...steps.filter((step) => step < placed)] };
}

export function subsetOf(id: string): string | null {
  return PROCESSBENCH_ID.exec(id)?.[1] ?? null;
}

export function measure(comparisons: readonly Comparison[]): Measures {
  const groups = groupBy(comparisons, ({ subset }) => subset);
  const subsets = groups.has(null)
    ? []
    : [...groups].map(([name, group]) => [String(name), accuracyOf(group)] as const);
  const predictions = predictionsOf(comparisons);
  const settled = comparisons.filter(isSettled);
  const tickedAmong = (isSound: boolean): number | null =>
    share(
      comparisons.flatMap(({ steps }) => steps.filter((step) => step.isSound === isSound)),
      ({ isTicked }) => isTicked,
    );
  return {
    ...accuracyOf(comparisons),
    f1Interval: f1Interval(settled),
    subsets: Object.fromEntries(subsets),
    labelledSteps: predictions.length,
    partlyLabelled: comparisons.length - settled.length,
    falseAlarms: share(comparisons.filter(isClean), ({ hasError, hasWarning }) => hasError || hasWarning),
    errors: flagMeasures(comparisons, 'error', ({ hasError }) => hasError),
    warnings: flagMeasures(comparisons, 'warning', ({ hasWarning }) => hasWarning),
    ticks: { firstErrors: tickedAmong(false), soundSteps: tickedAmong(true) },
    suspectRecall: share(
      settled.filter((trace) => !isClean(trace)),
      ({ suspects, firstError }) => suspects.includes(firstError ?? -1),
    ),
    ...reliabilityOf(predictions),
  };
}

export function reliabilityOf(predictions: readonly Prediction[]): Reliability {
  const reliability = binsOf(predictions).map((bin) => {
    const observed = share(bin, ({ isSound }) => isSound) ?? 0;
    const predicted = mean(bin.map(({ score }) => score)) ?? 0;
    return { count: bin.length, predicted, observed, interval: shareInterval(observed, bin.length) };
  });
  return { brier: brierScore(predictions), ece: calibrationError(predictions), reliability };
}

/** Each prediction is a trace's stated confidence, and whether its answer was right. */
export function confidenceMeasures(stated: readonly Prediction[]): ConfidenceMeasures | null {
  if (stated.length === 0) return null;
  const outcomes = stated.map(({ score, isSound }) => [score, isSound ? 'correct' : 'incorrect'] as const);
  return {
    traces: stated.length,
    accuracy: share(stated, ({ isSound }) => isSound),
    meanConfidence: mean(stated.map(({ score }) => score)),
    auc: areaUnderCurve(stated),
    reward: mean(outcomes.flatMap((each) => confidenceReward(...each) ?? [])),
    confidentlyWrong: outcomes.filter((each) => isConfidentlyWrong(...each)).length,
    ...reliabilityOf(stated),
  };
}

function accuracyOf(comparisons: readonly Comparison[]): Accuracy {
  const settled = comparisons.filter(isSettled);
  const isNamed = ({ firstError, guess }: Comparison): boolean => guess === firstError;
  return {
    traces: comparisons.length,
    f1: firstErrorF1(settled),
    errorAccuracy: share(
      settled.filter((trace) => !isClean(trace)),
      isNamed,
    ),
    cleanAccuracy: share(settled.filter(isClean), isNamed),
    stepAuc: areaUnderCurve(predictionsOf(comparisons)),
  };
}

function flagMeasures(
  comparisons: readonly Comparison[],
  flag: ComparedStep['flag'],
  isAnywhere: (trace: Comparison) => boolean,
): FlagMeasures {
  const steps = comparisons.flatMap((trace) => trace.steps);
  return {
    recall: share(
      steps.filter(({ isSound }) => !isSound),
      (step) => step.flag === flag,
    ),
    precision: share(
      steps.filter((step) => step.flag === flag),
      ({ isSound }) => !isSound,
    ),
    cleanFlagged: share(comparisons.filter(isClean), isAnywhere),
  };
}

export function predictionsOf(comparisons: readonly Comparison[]): Prediction[] {
  return comparisons.flatMap(({ steps }) =>
    steps.flatMap(({ score, isSound }) => (score === null ? [] : [{ score, isSound }])),
  );
}

export function isSettled({ open = [] }: Truth): boolean {
  return open.length === 0;
}

function isClean(trace: Comparison): boolean {
  return isSettled(trace) && trace.firstError === null;
}
