import type { Comparison } from './comparison';
import type { CallEstimate } from './critique';
import type { Exported, ExploreChoices, ExportKind, RunUpdate } from './explorer';
import type { Ranking, RankMethod } from './ranking';
import type { TraceReport } from './report';
import type { TraceAddress } from './runs';

/** A page that shows runs. The server keeps what it has checked for a page until that is closed. */
export interface RunView {
  readonly view: number;
}

export interface RankChoices {
  readonly by: RankMethod;
  /** The chosen judge answers the gates' questions, and plays a knockout's matches. */
  readonly usesJudge: boolean;
}

type Afresh = Pick<ExploreChoices, 'afresh'>;

/** A run is the URI of a file or folder. In a comparison or ranking, each `file` is a path. */
export interface RunRequests {
  /** Answers when all is scored, or at once when it is cancelled. The rows come as events. */
  'steplint/explore': { params: RunView & ExploreChoices & { run: string }; result: null };
  'steplint/exportRows': {
    params: RunView & { kind: ExportKind; keys: readonly string[]; target: string };
    result: Exported;
  };
  'steplint/compare': { params: RunView & Afresh & { old: string; new: string }; result: Comparison };
  'steplint/runTrace': { params: TraceAddress; result: TraceReport };
  'steplint/rank': { params: RunView & Afresh & RankChoices & { run: string }; result: Ranking };
  'steplint/exportPicks': {
    params: RunView & { target: string };
    result: { readonly count: number; readonly areUnchanged: boolean };
  };
  'steplint/closeRun': { params: RunView; result: null };
}

export const RUN_NOTIFICATION = 'steplint/runEvent';

export type RunNews = { readonly update: RunUpdate } | { readonly checked: number; readonly calls: number };

export type RunEvent = RunView & RunNews;

/** From the server, before the first call to a judge. The answer is whether the user agrees. */
export const CONFIRM_CALLS_REQUEST = 'steplint/confirmCalls';

export interface PlannedCalls extends CallEstimate {
  readonly model: string;
}
