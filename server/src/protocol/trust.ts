import type { CritiquesUsed } from './judging';
import type { LabelSource } from './labels';
import type { Failure } from './report';
import type { Interval } from './runs';

/** How well the checks and a scorer together agree with labels. Every interval is at 95%. */
export interface Evaluation extends Measures {
  readonly schema: 1;
  /** Or the judge, where one is measured. */
  readonly scorer: string;
  readonly critiques: CritiquesUsed | null;
  /** The same for a model that sees only the steps' positions and lengths. */
  readonly blind: Measures;
  /** Of `f1` less the blind model's, on the same traces. */
  readonly leadInterval: Interval | null;
  /** How many of the steps' labels came from each source. */
  readonly labelsBy: Readonly<Partial<Record<LabelSource, number>>>;
  /** Traces that were left out because they have no labels. */
  readonly unlabelled: number;
  /** Measured traces on which the scorer abstains, so that only the checks can find their errors. */
  readonly unscored: number;
  /** Labelled traces that are in no figure, because a check, the scorer or the judge failed on them. */
  readonly leftOut: readonly { readonly cause: string; readonly traces: number }[];
  /** Whether `steplint calibrate` has changed these scores. If it saw these labels, the figures flatter. */
  readonly isCalibrated: boolean;
  /** Null if no trace both states a confidence and has an answer that can be graded. */
  readonly statedConfidence: ConfidenceMeasures | null;
  readonly problems: readonly Failure[];
}

/** F1 runs from 0 to 100, all else from 0 to 1. A measure is null where there is nothing to compute it from. */
export interface Measures extends Accuracy, Reliability {
  readonly f1Interval: Interval | null;
  /** ProcessBench's subsets, where the ids name them. `f1` is then their mean. */
  readonly subsets: Readonly<Record<string, Accuracy>>;
  readonly labelledSteps: number;
  /** Traces whose labels do not settle where the first error is. Only their steps count. */
  readonly partlyLabelled: number;
  /** The share of clean traces with an error or a warning. */
  readonly falseAlarms: number | null;
  readonly errors: FlagMeasures;
  /** Counted on steps with no error. */
  readonly warnings: FlagMeasures;
  /** The shares that are labelled `correct`. */
  readonly ticks: { readonly firstErrors: number | null; readonly soundSteps: number | null };
  /** The share of first errors that are among their trace's suspects. */
  readonly suspectRecall: number | null;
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

/** Whether probabilities mean what they say. */
export interface Reliability {
  readonly brier: number | null;
  readonly ece: number | null;
  /** Those of ten bins of equal width that hold anything, in rising order. */
  readonly reliability: readonly ReliabilityBin[];
}

export interface ReliabilityBin {
  readonly count: number;
  /** The mean probability that was given. */
  readonly predicted: number;
  /** The share that turned out sound, or right. */
  readonly observed: number;
  readonly interval: Interval;
}

/** A run's own stated confidence against its answers. */
export interface ConfidenceMeasures extends Reliability {
  readonly traces: number;
  readonly accuracy: number | null;
  readonly meanConfidence: number | null;
  readonly auc: number | null;
  /** The mean of the traces' `confidenceReward`. */
  readonly reward: number | null;
  readonly confidentlyWrong: number;
}

export interface CalibrationResult {
  readonly schema: 1;
  readonly scorer: string;
  /** The file that the calibration was saved in; null after a refusal or a dry run. */
  readonly savedIn: string | null;
  /** Why there is no calibration worth saving; null if there is one. */
  readonly refusal: string | null;
  /** The scorer as it comes. */
  readonly before: Measures;
  /** Each trace under a fit that saw no trace of its problem. Null with too few labels. */
  readonly after: Measures | null;
  readonly problems: readonly Failure[];
}
