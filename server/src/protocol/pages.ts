import type { Comparison } from './comparison';
import type { CreditIndex, CreditTree } from './credit';
import type { PromptSuggestion } from './critique';
import type { ExportKind, RunUpdate } from './explorer';
import type { JudgeSetup } from './judging';
import type { Progress } from './progress';
import type { TryOutcome } from './prompting';
import type { RankChoices, Ranking } from './ranking';
import type { TraceLink } from './records';
import type { Aggregate, Range, TraceReport } from './report';
import type { CalibrationResult, Evaluation } from './trust';

// A page draws a view, of which the extension sends it the parts that change. It sends actions back.

export interface PageView {
  /** The URIs of what it shows. The page saves them, and comes back on them in the next window. */
  readonly files: readonly string[];
  readonly title: string;
  /** Null until some is started. */
  readonly work: Work | null;
  /** An editor holds changes to one of the files. */
  readonly isUnsaved: boolean;
}

export type Work =
  /** The text says what is under way, or why it failed. */
  | { readonly state: 'working' | 'failed'; readonly text: string }
  /** `stale`: a file or a setting has changed since. */
  | { readonly state: 'done' | 'stale' | 'cancelled' };

/** Any page may send these. A `file` is a path, whole or within the page's run. */
export type CommonAction =
  | { readonly type: 'ready' | 'cancel' | 'reload' }
  | OpenAction
  | { readonly type: 'showSource'; readonly file: string; readonly line: number | null }
  | { readonly type: 'pickFields'; readonly file: string };

export interface OpenAction {
  readonly type: 'open';
  readonly trace: TraceLink;
  readonly step: number | null;
  readonly takeFocus: boolean;
}

export type PageAction =
  | CommonAction
  | ExplorerAction
  | ComparisonAction
  | RankingAction
  | CreditAction
  | TrustAction
  | CritiqueAction;

export interface ExplorerView extends PageView {
  /** The latest. The page gathers the rows. */
  readonly update?: RunUpdate;
}

export type ExplorerAction = ExportAction | PromptAction | { readonly type: 'findCauses' };

/** Each type is a command, after "steplint.". */
export interface PromptAction {
  readonly type: 'tryPrompt' | 'improvePrompt';
  /** The selected row's. */
  readonly trace?: TraceLink;
}

export interface ExportAction {
  readonly type: 'export';
  readonly kind: ExportKind;
  readonly keys: readonly string[];
}

export interface ComparisonView extends PageView {
  readonly names?: readonly string[];
  readonly comparison?: Comparison | null;
  /** Where the new run is what a prompt gave when it was tried on the old. */
  readonly tried?: TryOutcome | null;
  readonly pairText?: PairText | null;
}

/** The two traces of a pair, or why they cannot be shown. */
export type PairText = { readonly key: string } & (
  { readonly old: TraceReport; readonly new: TraceReport } | { readonly failure: string }
);

export type ComparisonAction =
  | { readonly type: 'swap' }
  | { readonly type: 'resume' }
  | { readonly type: 'readPair'; readonly key: string; readonly old: TraceLink; readonly new: TraceLink };

export interface RankingView extends PageView {
  readonly ranking?: Ranking | null;
}

export type RankingAction =
  { readonly type: 'exportPicks' } | { readonly type: 'rank'; readonly choices: RankChoices };

export interface CreditView extends PageView {
  readonly index?: CreditIndex;
  readonly drawn?: { readonly key: string; readonly tree: CreditTree | null };
}

export type CreditAction = { readonly type: 'exportPairs' } | { readonly type: 'draw'; readonly key: string };

export interface TrustView extends PageView {
  readonly evaluation?: Evaluation;
  readonly isOfJudge?: boolean;
  readonly calibration?: CalibrationResult | null;
  /** The chosen judge's name. */
  readonly judge?: string | null;
}

export interface TrustAction {
  readonly type: 'measureJudge' | 'calibrate' | 'removeCalibration';
}

export interface CritiqueView extends PageView {
  readonly shown?: ShownTrace | null;
  readonly judging?: Judging;
  /** Where the editor's cursor has moved to. */
  readonly cursor?: { readonly step: number | null };
}

/** One trace of an open document. */
export interface CurrentTrace {
  readonly trace: TraceReport;
  readonly scorer: string;
  readonly aggregate: Aggregate;
  /** The version of the document that the trace's ranges refer to. */
  readonly version: number;
  /** How many traces the document holds. */
  readonly traceCount: number;
}

export interface ShownTrace extends CurrentTrace {
  readonly isEditable: boolean;
}

/** What the judge is doing. */
export interface Judging {
  readonly judge: JudgeSetup | 'none' | 'untrusted';
  /** `isHere` if the job's steps are those shown, in the same version of the document. */
  readonly job: { readonly title: string; readonly progress: Progress; readonly isHere: boolean } | null;
  readonly suggestion: PromptSuggestion | null;
}

/** Each is a command, after "steplint.". */
export type JudgeAction =
  | 'chooseJudge'
  | 'chooseMethod'
  | 'chooseEffort'
  | 'critiqueTrace'
  | 'critiqueSuspects'
  | 'critiqueStep'
  | 'cancelCritique'
  | 'dismissCritique'
  | 'rewriteStep'
  | 'rewriteFromHere'
  | 'suggestPrompt';

export type TraceAction = JudgeAction | 'tryPrompt';

export type CritiqueAction =
  | { readonly type: 'act'; readonly action: TraceAction; readonly step: number | null }
  | { readonly type: 'reveal'; readonly range: Range }
  | { readonly type: 'copy'; readonly text: string }
  | { readonly type: 'dismissSuggestion' }
  | { readonly type: 'dismiss' | 'restore'; readonly fingerprint: string }
  | { readonly type: 'select'; readonly step: number; readonly takeFocus: boolean }
  | { readonly type: 'fix'; readonly finding: number; readonly version: number; readonly preview: boolean };
