import type { Evidence } from '../checks/evidence';
import type { Memo } from '../text/memo';
import type { Reasoning } from '../trace/trace';

/** A process reward model. */
export interface Scorer {
  readonly id: string;
  /** Rejects if the model cannot run. A trace's scores never depend on the other traces in the call. */
  score(inputs: readonly ScorerInput[], signal?: AbortSignal, onSteps?: StepListener): Promise<TraceScores[]>;
}

/** A slow scorer tells it what it has so far for one of the inputs: the scores of the first steps. */
export type StepListener = (input: number, soFar: TraceScores) => void;

export interface ScorerInput {
  readonly reasoning: Reasoning;
  readonly evidence: Evidence;
  /** For a text that changes. */
  readonly memo?: Memo;
  /** For an answer from documents, the memo in which the checks left its sentences held against its passages. */
  readonly checksMemo?: Memo;
}

export interface TraceScores {
  readonly steps: readonly StepScore[];
  /** The calibrated probability that the whole trace is sound, if the scorer has one. */
  readonly sound: number | null;
  /** Why the trace gets no score from the scorer, whatever its steps get. */
  readonly noTraceScore?: string;
  /** A score is the probability that the passages support the sentence, whatever the other sentences say. */
  readonly isSupport?: true;
  /** The limits that were chosen for these scores, if any were. */
  readonly thresholds?: Thresholds;
  /** The scores are a model's raw output, which nobody has compared with how often steps are wrong. */
  readonly isUncalibrated?: boolean;
  /** Set by a workspace's calibration, not by a scorer. */
  readonly isUserCalibrated?: true;
  /** In the editor: the chosen scorer has not finished the trace. */
  readonly isStandIn?: true;
}

export interface Thresholds {
  /** The likeliest first error is named if its chance is above `guess * sound ** soundWeight`. */
  readonly guess: number;
  readonly soundWeight: number;
  /** A step that scores below this gets a warning. */
  readonly warning: number;
  /** A step that scores at least this is `correct`. The default is 0.9. */
  readonly tick?: number;
}

export interface StepScore {
  /** The probability that the step is sound, given that those before it are. Null if it was not scored. */
  readonly score: number | null;
  /** The evidence that moved the score, in plain sentences, strongest first. */
  readonly reasons: readonly string[];
  /** Why the step is unscored, or what weakens its score. A step with a note earns no tick. */
  readonly note: string | null;
  /** In the editor: the score is the built-in model's, until the chosen scorer reaches the step. */
  readonly isStandIn?: true;
}
