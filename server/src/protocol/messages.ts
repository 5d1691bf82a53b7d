import type { Comparison } from './comparison';
import type { CreditIndex, CreditTree } from './credit';
import type {
  CallEstimate,
  CritiqueChoices,
  CritiqueEvent,
  Declined,
  PromptSuggestion,
  RewriteChoices,
  Trial,
} from './critique';
import type { ChatServer, ConnectionTest, ServedModel } from './endpoints';
import type { Exported, ExportKind, RunUpdate } from './explorer';
import type { Faults } from './faults';
import type { JudgeSetup, Place, RelayedCall, RelayedReply, VersionedPlace } from './judging';
import type { LabelRequests } from './labelling';
import type { Mark } from './marks';
import type { ModelDetails, ModelList, ScorerChoice } from './models';
import type { CurrentTrace } from './pages';
import type { PromptRequests, RolloutOrder } from './prompting';
import type { RankChoices, Ranking } from './ranking';
import type { RecordRequests, TraceLink } from './records';
import type { Aggregate, Edit, FixDoubt, Position, Range, TraceReport } from './report';
import type { RolloutTrace } from './rollouts';

// What our own client and the language server say to each other beyond the Language Server Protocol.

export const TRACE_LANGUAGE = 'steplint-trace';

export interface InitializationOptions {
  /** The client draws overviews, has the commands below, and shows diagnostics in its hover by itself. */
  readonly isCompanion?: boolean;
}

/** Client commands that the server puts into lenses and code actions, with their arguments. */
export interface Commands {
  'steplint.critiqueTrace': [place: Place];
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

/** Any can be cancelled and can report its progress. One with a `part` sends those before its result. */
export interface Requests extends RecordRequests, RunRequests, LabelRequests, JudgeRequests, PromptRequests {
  /** The trace at or before a position. */
  'steplint/trace': { params: { uri: string; position: Position }; result: CurrentTrace | null };
  /** Checks a data file even though it does not look like one that holds traces. */
  'steplint/insist': { params: { uri: string }; result: null };
  'steplint/localModels': { params: object; result: ModelList };
  'steplint/describeModel': { params: { name: string }; result: ModelDetails };
  'steplint/addModel': { params: { name: string }; result: ModelDetails };
  /** Gives the bytes freed. */
  'steplint/removeModel': { params: { name: string }; result: number };
  'steplint/testScorer': { params: { endpoint: string; model: string }; result: ConnectionTest };
  'steplint/restartScorer': { params: object; result: null };
}

/** A run is the URI of a file or folder. In a comparison, a ranking or a credit tree, each `file` is a path. */
interface RunRequests {
  /** Answers when all is scored. Its parts are the rows that differ from those sent since the run was last closed. */
  'steplint/explore': { params: { run: string; scores: boolean }; part: RunUpdate; result: null };
  'steplint/exportRows': {
    params: { run: string; kind: ExportKind; keys: readonly string[]; target: string };
    result: Exported;
  };
  /** Has the judge look for a run's causes, which exploring it again then shows. Gives what failed. */
  'steplint/findCauses': { params: { run: string }; result: Pick<Faults, 'usage' | 'problems'> };
  'steplint/closeRun': { params: { run: string }; result: null };
  /** `only` has the digests of the old traces that count. */
  'steplint/compare': { params: { old: string; new: string; only?: readonly string[] }; result: Comparison };
  'steplint/runTrace': { params: TraceLink; result: TraceReport };
  'steplint/rank': { params: RankChoices & { run: string }; result: Ranking };
  'steplint/exportPicks': {
    params: { run: string; groups: Ranking['groups']; target: string };
    result: { readonly count: number; readonly areUnchanged: boolean };
  };
  /** Trees and pairs are those of the last such reading, until the credit is closed. */
  'steplint/credit': { params: { run: string }; result: CreditIndex };
  'steplint/creditTree': { params: { run: string; key: string }; result: CreditTree | null };
  /** Answers with their number. Without a target it only counts them. */
  'steplint/exportPairs': { params: { run: string; target: string | null }; result: number };
  'steplint/closeCredit': { params: { run: string }; result: null };
}

/** Work that may cost calls. */
interface JudgeJob<Choices, Result> {
  params: VersionedPlace & Choices;
  part: CritiqueEvent;
  result: Result;
}

interface JudgeRequests {
  'steplint/listModels': { params: { endpoint: string }; result: readonly ServedModel[] };
  'steplint/describeServer': { params: { endpoint: string }; result: ChatServer };
  /** Looks for Ollama and LM Studio. Each that answers is a part. */
  'steplint/findServers': { params: object; part: ChatServer; result: null };
  'steplint/tryJudge': { params: JudgeSetup; result: Trial };
  'steplint/estimate': { params: VersionedPlace & Pick<CritiqueChoices, 'steps'>; result: CallEstimate };
  /** By the time that it answers, cancelled or not, the document's reports hold the critiques. */
  'steplint/critique': JudgeJob<Pick<CritiqueChoices, 'steps'>, null>;
  'steplint/dismiss': { params: VersionedPlace & { step: number }; result: null };
  'steplint/rewrite': JudgeJob<RewriteChoices, ProposedFix | Declined>;
  'steplint/suggestPrompt': JudgeJob<{ scope: 'trace' | 'file' }, PromptSuggestion | Declined>;
  'steplint/estimateRollouts': { params: VersionedPlace & RolloutOrder; result: CallEstimate };
  'steplint/rollOut': JudgeJob<RolloutOrder, RolloutTrace>;
  /** `uri` is the file that holds the trace. */
  'steplint/saveRolloutLabels': { params: { uri: string; trace: RolloutTrace }; result: null };
}

export type PartOf<Request> = Request extends { part: infer Part } ? Part : never;

/** What the server asks of our own client. */
export interface ClientRequests {
  /** Null if there is none, or the workspace is not trusted. */
  'steplint/judge': { params: object; result: JudgeSetup | null };
  /** Null for the built-in scorer. */
  'steplint/scorer': { params: object; result: ScorerChoice | null };
  'steplint/judgeKey': { params: { endpoint: string }; result: string | null };
  /** Its parts are the pieces of the reply. */
  'steplint/chat': { params: RelayedCall; part: string; result: RelayedReply };
  /** Before a ranking's first call to a judge: whether the user agrees. */
  'steplint/confirmCalls': { params: CallEstimate & { model: string }; result: boolean };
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
  /** The errors and warnings in order, or the steps to look at for a wrong answer, the likeliest first. */
  readonly suspects: readonly Range[];
  readonly weakest: Range | null;
  /** The user's messages, in an agent's run. */
  readonly turns: readonly Range[];
  readonly hasFindings: boolean;
  readonly hasDismissed: boolean;
  readonly isCritiqued: boolean;
}

export interface ProposedFix {
  readonly uri: string;
  readonly version: number;
  /** Of the diff's new side. The default is "Fixed". */
  readonly title?: string;
  /** What the fix does and leads to, as sentences. */
  readonly description: string;
  readonly edits: readonly Edit[];
  /** The places to look at before taking it, in the text as it is now. */
  readonly doubts?: readonly FixDoubt[];
}
