import type { PromptSuggestion } from './critique';
import type { JudgeSetup } from './judging';
import type { Progress } from './progress';
import type { Aggregate, Range, TraceReport } from './report';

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

export type ToPanel =
  | { readonly type: 'judging'; readonly judging: Judging }
  | { readonly type: 'show'; readonly shown: ShownTrace | null }
  | { readonly type: 'select'; readonly step: number | null };

export type FromPanel =
  | { readonly type: 'ready' }
  | { readonly type: 'act'; readonly action: JudgeAction; readonly step: number | null }
  | { readonly type: 'reveal'; readonly range: Range }
  | { readonly type: 'copy'; readonly text: string }
  | { readonly type: 'dismissSuggestion' }
  | { readonly type: 'select'; readonly step: number; readonly takeFocus: boolean }
  | { readonly type: 'fix'; readonly finding: number; readonly version: number; readonly preview: boolean };
