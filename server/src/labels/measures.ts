import type { Assessment } from '../assess/assess';
import type { Severity } from '../trace/finding';
import type { GivenLabels } from '../trace/trace';
import {
  areaUnderCurve,
  brierScore,
  calibrationError,
  groupBy,
  mean,
  share,
  type Prediction,
} from './statistics';

/** A trace's labels beside our verdict on it. It holds no text, so a whole file's worth fits in memory. */
export interface Comparison {
  readonly subset: string | null;
  readonly firstError: number | null;
  readonly guess: number | null;
  /** The labelled steps: those up to the first error, or every step of a clean trace. */
  readonly steps: readonly ComparedStep[];
  readonly hasError: boolean;
  readonly hasWarning: boolean;
}

interface ComparedStep {
  readonly isSound: boolean;
  readonly score: number | null;
  readonly flag: Exclude<Severity, 'info'> | null;
}

/** F1 runs from 0 to 100, all else from 0 to 1. A measure is null where the file has nothing to compute it from. */
export interface Measures extends Accuracy {
  /** ProcessBench's subsets, where the ids name them. `f1` is then their mean. */
  readonly subsets: Readonly<Record<string, Accuracy>>;
  readonly labelledSteps: number;
  readonly brier: number | null;
  readonly ece: number | null;
  readonly errors: FlagMeasures;
  /** Counted on steps with no error. */
  readonly warnings: FlagMeasures;
}

export interface Accuracy {
  readonly traces: number;
  readonly f1: number | null;
  /** The share of traces with an error whose first wrong step was named exactly. */
  readonly errorAccuracy: number | null;
  readonly cleanAccuracy: number | null;
  readonly stepAuc: number | null;
}

export interface FlagMeasures {
  /** The share of first errors that carry the flag. */
  readonly recall: number | null;
  /** The share of flagged labelled steps that are wrong. */
  readonly precision: number | null;
  /** The share of clean traces with the flag anywhere. */
  readonly cleanFlagged: number | null;
}

const PROCESSBENCH_ID = /^(gsm8k|math|olympiadbench|omnimath)-\d+$/;

export function compareWithLabels(id: string, labels: GivenLabels, assessment: Assessment): Comparison {
  const { firstError } = labels;
  const placesWith = (severity: Severity): Set<number | string> =>
    new Set(assessment.findings.filter((finding) => finding.severity === severity).map(({ place }) => place));
  const [errors, warnings] = [placesWith('error'), placesWith('warning')];
  const steps = assessment.steps
    .slice(0, firstError === null ? undefined : firstError + 1)
    .map(({ score }, index): ComparedStep => ({
      isSound: index !== firstError,
      score,
      flag: errors.has(index) ? 'error' : warnings.has(index) ? 'warning' : null,
    }));
  return {
    subset: PROCESSBENCH_ID.exec(id)?.[1] ?? null,
    firstError,
    guess: assessment.firstError,
    steps,
    hasError: errors.size > 0,
    hasWarning: warnings.size > 0,
  };
}

export function measure(comparisons: readonly Comparison[]): Measures {
  const pooled = accuracyOf(comparisons);
  const groups = groupBy(comparisons, ({ subset }) => subset);
  const subsets = groups.has(null)
    ? []
    : [...groups].map(([name, group]) => [String(name), accuracyOf(group)] as const);
  const predictions = predictionsOf(comparisons);
  return {
    ...pooled,
    f1: mean(subsets.flatMap(([, { f1 }]) => f1 ?? [])) ?? pooled.f1,
    subsets: Object.fromEntries(subsets),
    labelledSteps: predictions.length,
    brier: brierScore(predictions),
    ece: calibrationError(predictions),
    errors: flagMeasures(comparisons, 'error', ({ hasError }) => hasError),
    warnings: flagMeasures(comparisons, 'warning', ({ hasWarning }) => hasWarning),
  };
}

function accuracyOf(comparisons: readonly Comparison[]): Accuracy {
  const isNamed = ({ firstError, guess }: Comparison): boolean => guess === firstError;
  const errorAccuracy = share(
    comparisons.filter((trace) => !isClean(trace)),
    isNamed,
  );
  const cleanAccuracy = share(comparisons.filter(isClean), isNamed);
  return {
    traces: comparisons.length,
    f1:
      errorAccuracy === null || cleanAccuracy === null
        ? null
        : 100 * harmonicMean(errorAccuracy, cleanAccuracy),
    errorAccuracy,
    cleanAccuracy,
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

function predictionsOf(comparisons: readonly Comparison[]): Prediction[] {
  return comparisons.flatMap(({ steps }) =>
    steps.flatMap(({ score, isSound }) => (score === null ? [] : [{ score, isSound }])),
  );
}

function isClean({ firstError }: Comparison): boolean {
  return firstError === null;
}

function harmonicMean(a: number, b: number): number {
  return a + b === 0 ? 0 : (2 * a * b) / (a + b);
}
