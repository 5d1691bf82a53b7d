import type { CreditTree } from './credit';
import type { CreditIndex } from './credit-page';
import type {
  CallEstimate,
  CritiqueChoices,
  CritiqueEvent,
  Declined,
  PromptSuggestion,
  RewriteChoices,
} from './critique';
import type { ConnectionTest, ServedModel } from './endpoints';
import type {
  Judge,
  JudgeJob,
  JudgeSetup,
  Place,
  RelayedCall,
  RelayedReply,
  VersionedPlace,
} from './judging';
import type { LabelRequests } from './labelling';
import type { Mark } from './marks';
import type { ModelDetails, ModelList, ModelProgress, ScorerChoice } from './models';
import type { CurrentTrace } from './panel';
import type {
  FieldChoice,
  FoundRecord,
  RecordContent,
  RecordCount,
  RecordPlace,
  RecordQuery,
  RecordSource,
  SavedRecord,
} from './records';
import type { Aggregate, Edit, FixDoubt, Position, Range } from './report';
import type { RunRequests } from './run-requests';
import type { RolloutChoices, RolloutTrace } from './rollouts';

// What our own client and the language server say to each other beyond the Language Server Protocol.

export const TRACE_LANGUAGE = 'steplint-trace';

export interface InitializationOptions {
  /** The client draws overviews, has the commands below, and shows diagnostics in its hover by itself. */
  readonly isCompanion?: boolean;
}

/** Client commands that the server puts into lenses and code actions, with their arguments. */
export interface Commands {
  'steplint.showCritique': [uri: string, position: Position];
  'steplint.previewFix': [fix: ProposedFix];
  'steplint.openRecord': [uri: string, position: Position];
  'steplint.pickFields': [uri: string];
  'steplint.exploreRun': [uri: string];
  'steplint.compareRuns': [uri: string];
  'steplint.rankSamples': [uri: string];
  'steplint.rewriteStep': [place: Place];
  'steplint.rewriteFromHere': [place: Place];
}

export interface Requests extends LabelRequests, RunRequests {
  /** The trace at or before a position. */
  'steplint/trace': { params: { uri: string; position: Position }; result: CurrentTrace | null };
  /** Checks a data file even though it does not look like one that holds traces. */
  'steplint/insist': { params: { uri: string }; result: null };
  'steplint/findRecord': { params: { source: RecordSource; query: RecordQuery }; result: FoundRecord | null };
  'steplint/countRecords': { params: { source: RecordSource }; result: RecordCount };
  'steplint/readRecord': { params: { source: RecordSource; place: RecordPlace }; result: RecordContent };
  'steplint/saveRecord': {
    params: { source: RecordSource; place: RecordPlace; revision: string | null; text: string };
    result: SavedRecord;
  };
  'steplint/fieldChoices': { params: { source: RecordSource }; result: readonly FieldChoice[] };
  /** Gives the path of the config file, which is made in the folder if there is none. */
  'steplint/saveFields': {
    params: { uri: string; fields: Record<string, string>; folderUri: string | null };
    result: string;
  };
  'steplint/localModels': { params: object; result: ModelList };
  'steplint/describeModel': { params: { name: string }; result: ModelDetails };
  'steplint/addModel': { params: { name: string; job: number }; result: ModelDetails };
  /** Gives the bytes freed. */
  'steplint/removeModel': { params: { name: string }; result: number };
  'steplint/testScorer': { params: { endpoint: string; model: string }; result: ConnectionTest };
  'steplint/restartScorer': { params: object; result: null };
  /** Reads the file afresh. */
  'steplint/credit': { params: { uri: string }; result: CreditIndex };
  'steplint/creditTree': { params: { uri: string; group: number }; result: CreditTree };
  /** Answers with their number. Without a target it only counts them. */
  'steplint/exportPairs': { params: { uri: string; target: string | null }; result: number };
  'steplint/forgetCredit': { params: object; result: null };
  'steplint/estimateRollouts': { params: VersionedPlace & RolloutChoices; result: CallEstimate };
  'steplint/rollOut': { params: JudgeJob & RolloutChoices; result: RolloutTrace };
  /** `uri` is the file that holds the trace. */
  'steplint/saveRolloutLabels': { params: { uri: string; trace: RolloutTrace }; result: null };
  'steplint/listModels': { params: { endpoint: string }; result: readonly ServedModel[] };
  'steplint/testJudge': { params: Judge; result: ConnectionTest };
  'steplint/estimate': { params: VersionedPlace & Pick<CritiqueChoices, 'steps'>; result: CallEstimate };
  /** By the time that it answers, cancelled or not, the document's reports hold the critiques. */
  'steplint/critique': { params: JudgeJob & Pick<CritiqueChoices, 'steps'>; result: null };
  'steplint/dismiss': { params: VersionedPlace & { step: number }; result: null };
  'steplint/rewrite': { params: JudgeJob & RewriteChoices; result: ProposedFix | Declined };
  'steplint/suggestPrompt': {
    params: JudgeJob & { scope: 'trace' | 'file' };
    result: PromptSuggestion | Declined;
  };
}

/** What the server asks of our own client. */
export interface ClientRequests {
  /** Null if there is none, or the workspace is not trusted. */
  'steplint/judge': { params: object; result: JudgeSetup | null };
  /** Null for the built-in scorer. */
  'steplint/scorer': { params: object; result: ScorerChoice | null };
  'steplint/judgeKey': { params: { endpoint: string }; result: string | null };
  'steplint/chat': { params: RelayedCall; result: RelayedReply };
}

/** From the server, while a job runs. */
export const JOB_NOTIFICATION = 'steplint/jobEvent';

export interface JobEvent {
  readonly job: number;
  readonly event: CritiqueEvent;
}

/** From the client, while it answers `steplint/chat`. */
export const CHAT_TEXT_NOTIFICATION = 'steplint/chatText';

export interface ChatText {
  readonly call: number;
  readonly text: string;
}

/** From the server, while it answers `steplint/addModel`. */
export const MODEL_PROGRESS_NOTIFICATION = 'steplint/modelProgress';

export interface ModelJobProgress {
  readonly job: number;
  readonly progress: ModelProgress;
}

/** From the server, with a `ScorerStatus`. */
export const SCORER_NOTIFICATION = 'steplint/scorerStatus';

/** From the client, with all that is `visible`. */
export const VIEW_NOTIFICATION = 'steplint/view';

export interface VisibleLines {
  readonly uri: string;
  readonly first: number;
  readonly last: number;
}

export const OVERVIEW_NOTIFICATION = 'steplint/overview';

/** What the editor draws around one version of a document. */
export interface Overview {
  readonly uri: string;
  readonly version: number;
  readonly scorer: string;
  readonly aggregate: Aggregate;
  /** False while more traces or scores are still to come. */
  readonly isComplete: boolean;
  readonly traces: readonly TraceOverview[];
}

export interface TraceOverview {
  readonly range: Range;
  readonly summary: string;
  readonly mark: Mark;
  /** One for each step, or the trace's own where its steps share a line of a data file. */
  readonly gutter: readonly Mark[];
  /** The errors and warnings, in order. */
  readonly suspects: readonly Range[];
  readonly weakest: Range | null;
}

export interface ProposedFix {
  readonly uri: string;
  readonly version: number;
  /** What the fix does and leads to, as sentences. */
  readonly description: string;
  readonly edits: readonly Edit[];
  /** The places to look at before taking it, in the text as it is now. */
  readonly doubts?: readonly FixDoubt[];
}
