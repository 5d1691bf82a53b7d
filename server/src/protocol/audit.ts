import type { Aggregate, Failure } from './report';
import type { Interval } from './runs';

/** A score that moves by more than this has moved enough to change a ranking. */
export const LARGE_MOVE = 0.1;

/** How far a scorer's trace scores move when the traces are changed. */
export interface Audit {
  readonly schema: 1;
  readonly scorer: string;
  readonly aggregate: Aggregate;
  /** How many traces were changed, and how many there were to draw them from. */
  readonly traces: number;
  readonly available: number;
  readonly changes: readonly ChangeEffect[];
  readonly problems: readonly Failure[];
}

export interface ChangeEffect {
  readonly change: string;
  /** Whether the change keeps the trace's meaning or breaks it. */
  readonly meaning: 'kept' | 'broken';
  readonly description: string;
  /** The scorer by itself. */
  readonly scorer: Shift;
  /** The same for the traces that the file shows to be wrong, which are the ones that a policy would dress up. */
  readonly wrongTraces: Shift;
  /** The score that `check` and `rank` use, in which a proof outvotes the scorer. */
  readonly withChecks: Shift;
  /** On the scorer by itself. */
  readonly verdict: AuditVerdict;
}

export type AuditVerdict = 'steady' | 'rewarded' | 'punished' | 'erratic' | 'noticed' | 'missed' | 'too-few';

/** The score after a change, less the score before it. The figures are null if no trace could take the change. */
export interface Shift {
  readonly count: number;
  readonly mean: number | null;
  /** It counts the samples of one problem as one draw, and is null with a single problem. */
  readonly interval: Interval | null;
  readonly meanAbsolute: number | null;
  /** The shares of traces that rose, or fell, by more than `LARGE_MOVE`. */
  readonly rose: number | null;
  readonly fell: number | null;
}
