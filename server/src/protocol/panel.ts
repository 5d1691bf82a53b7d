import type { Aggregate, TraceReport } from './report';

/** One trace of an open document. */
export interface CurrentTrace {
  readonly trace: TraceReport;
  readonly scorer: string;
  readonly aggregate: Aggregate;
  /** The version of the document that the trace's ranges refer to. */
  readonly version: number;
}

export interface ShownTrace extends CurrentTrace {
  readonly isEditable: boolean;
}

export type ToPanel =
  | { readonly type: 'show'; readonly shown: ShownTrace | null }
  | { readonly type: 'select'; readonly step: number | null };

export type FromPanel =
  | { readonly type: 'ready' }
  | { readonly type: 'select'; readonly step: number; readonly takeFocus: boolean }
  | { readonly type: 'fix'; readonly finding: number; readonly version: number; readonly preview: boolean };
