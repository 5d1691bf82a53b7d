import type { Span, TextEdit } from '../text/span';

export type Severity = 'error' | 'warning' | 'info';

/** A step's index, or the trace's closing answer. */
export type Place = number | 'answer';

export interface Finding {
  readonly rule: string;
  readonly severity: Severity;
  readonly place: Place;
  /** Within the text of the place. */
  readonly span: Span;
  readonly message: string;
  /** What to change. */
  readonly directive: string;
  readonly fix: Fix | null;
}

export interface Fix {
  /** Such as "Use 84". */
  readonly title: string;
  /** The correction of the slip itself. */
  readonly edits: readonly TraceEdit[];
  /** Later values that derive from the slip, recomputed. */
  readonly carried: readonly TraceEdit[];
  /** Why the correction was not carried to the end, as a sentence; null if it was. */
  readonly stopped: string | null;
}

export interface TraceEdit extends TextEdit {
  readonly place: Place;
}
