import type { Severity } from '../../protocol/vocabulary';
import type { Span, TextEdit } from '../text/span';

export type { Severity };

/** A step's index, or the trace's close: its answer, or else the last thing that it holds. */
export type Place = number | 'answer';

export interface Finding {
  readonly rule: string;
  readonly severity: Severity;
  readonly place: Place;
  /** Within the text of the place. */
  readonly span: Span;
  readonly message: string;
  /** Finer than its rule's, as with the tool and the argument. It holds no value, so that like faults share it. */
  readonly title?: string;
  /** A few words for the summary, where the fault is the whole run's. */
  readonly headline?: string;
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
  /** Why it may do harm. A fix with none is safe. */
  readonly doubts: readonly Doubt[];
  /** What keeps the steps with old values marked: after the whole fix, and after that of the slip alone. */
  readonly notes: { readonly carried: TraceEdit | null; readonly alone: TraceEdit | null };
}

export interface Doubt {
  readonly place: Place;
  readonly span: Span;
  readonly message: string;
}

export interface TraceEdit extends TextEdit {
  readonly place: Place;
}
