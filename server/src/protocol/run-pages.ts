import type { Comparison } from './comparison';
import type { ExportKind, RunUpdate } from './explorer';
import type { Ranking } from './ranking';
import type { TraceReport } from './report';
import type { RankChoices } from './run-requests';
import type { TraceAddress } from './runs';

// What the explorer's, the comparison's and the ranking's pages and the extension say to each other.

export type FromRunPage =
  | { readonly type: 'ready' | 'cancel' | 'again' }
  | {
      readonly type: 'open';
      readonly trace: TraceAddress;
      readonly step: number | null;
      readonly takeFocus: boolean;
    }
  | { readonly type: 'showSource'; readonly file: string; readonly line: number | null }
  | { readonly type: 'pickFields'; readonly file: string };

export interface ExplorerStatus {
  readonly name: string;
  readonly failure: string | null;
  /** An editor holds changes to one of the run's files. */
  readonly isUnsaved: boolean;
}

export type ToExplorer =
  { readonly type: 'status'; readonly status: ExplorerStatus } | ({ readonly type: 'update' } & RunUpdate);

export type FromExplorer =
  | FromRunPage
  | { readonly type: 'resume' }
  | { readonly type: 'export'; readonly kind: ExportKind; readonly keys: readonly string[] };

/** Where the work on a comparison or a ranking stands. */
export type Work =
  /** Of traces, and of calls to a judge. */
  | { readonly state: 'working'; readonly checked: number; readonly calls: number }
  | { readonly state: 'failed'; readonly reason: string }
  /** `stale`: a file or a setting has changed since. */
  | { readonly state: 'done' | 'stale' | 'cancelled' };

export interface Standing {
  /** Of the runs. */
  readonly names: readonly string[];
  readonly work: Work;
}

export type ToReportPage<Result> =
  ({ readonly type: 'work' } & Standing) | { readonly type: 'result'; readonly result: Result | null };

/** The two traces of the pair at `index`, or why they cannot be shown. */
export type PairText = { readonly index: number } & (
  { readonly old: TraceReport; readonly new: TraceReport } | { readonly failure: string }
);

export type ToComparison = ToReportPage<Comparison> | { readonly type: 'pair'; readonly pair: PairText };

export type FromComparison =
  FromRunPage | { readonly type: 'swap' } | { readonly type: 'readPair'; readonly index: number };

export type ToRanking = ToReportPage<Ranking> | { readonly type: 'choices'; readonly choices: RankChoices };

export type FromRanking =
  FromRunPage | { readonly type: 'exportPicks' } | { readonly type: 'rank'; readonly choices: RankChoices };
