import type { Aggregate, TraceReport } from './report';

/** One trace as the critique panel shows it. */
export interface ShownTrace {
  readonly trace: TraceReport;
  readonly scorer: string;
  readonly aggregate: Aggregate;
  /** The version of the document that the trace's ranges refer to. */
  readonly version: number;
  readonly isEditable: boolean;
}

export type ToPanel =
  | { readonly type: 'show'; readonly shown: ShownTrace | null }
  | { readonly type: 'select'; readonly step: number | null };

export type FromPanel =
  | { readonly type: 'ready' }
  | { readonly type: 'select'; readonly step: number; readonly takeFocus: boolean }
  | { readonly type: 'fix'; readonly finding: number; readonly version: number; readonly preview: boolean };
