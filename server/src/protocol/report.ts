import type { GateResult } from './gates';
import type {
  Channel,
  Ending,
  Identity,
  Json,
  RunFacts,
  Severity,
  Span,
  StepKind,
  StepLabel,
} from './vocabulary';

export type { Severity };

export type Aggregate = 'calibrated' | 'product' | 'min' | 'last';
export type Outcome = 'correct' | 'incorrect' | 'no-answer' | 'cut-off' | 'unknown';
export type Grade = 'correct' | 'incorrect';
/** `uncertain` is scored, and the evidence settles nothing. `neutral` claims nothing. */
export type Label = StepLabel | 'uncertain' | 'unscored';
/** Strongest first. */
export type EvidenceSource = 'check' | 'judge' | 'scorer';

/** The result of checking files, as `--format json` prints it. Indices count from 0. */
export interface Report {
  readonly schema: 1;
  readonly scorer: string;
  readonly aggregate: Aggregate;
  readonly traces: readonly TraceReport[];
  readonly problems: readonly Failure[];
}

/** One item of a report that is streamed. */
export type ReportItem = { readonly trace: TraceReport } | { readonly problem: Failure };

export interface ScoreCaveats {
  /** The scores are a public model's own, so `calibrated` falls back to the lowest of them. */
  readonly isUncalibrated?: true;
  /** The scores are those that `steplint calibrate` fitted to this workspace's labels. */
  readonly isUserCalibrated?: true;
  /** Only in the editor: the built-in scorer stands in for the chosen one, which has not finished or has failed. */
  readonly isStandIn?: true;
}

export interface TraceReport extends ScoreCaveats, Identity, RunFacts {
  readonly file: string;
  readonly range: Range;
  readonly problem: string | null;
  /** Of the passages and user's turns that came before the problem; null if none did. Equal for equal text. */
  readonly contextDigest: string | null;
  readonly problemRange: Range | null;
  readonly answer: string | null;
  /** The unit of measure that follows the answer in its sentence, such as "minutes". */
  readonly answerUnit: string | null;
  /** Where the answer was extracted from. */
  readonly answerRange: Range | null;
  readonly reference: string | null;
  /** The trace has passages and a short reference, which is in none of them. */
  readonly isReferenceUnretrieved?: true;
  readonly outcome: Outcome;
  /** The log's own grade, where `outcome` contradicts it. */
  readonly disputedGrade: Grade | null;
  /** How sure the trace says that it is of its answer, from 0 to 1. */
  readonly confidence: number | null;
  /** 1 for a right answer or 0, less the squared error of `confidence`. Null if either is unknown. */
  readonly confidenceReward: number | null;
  readonly score: number | null;
  /** Why there is no score. */
  readonly scoreNote: string | null;
  /** Whose figure the score is. */
  readonly decidedBy: EvidenceSource | null;
  /** `correct` only if every step that claims something is, and the answer is not known to be wrong. */
  readonly label: Label;
  /** The first uncorrected wrong step by the strongest evidence, finding or not; null if likelier clean. */
  readonly firstError: number | null;
  /** Up to three candidates for it, the likeliest first. None behind a right answer where nothing was found. */
  readonly suspects: readonly Suspect[];
  /** The step with the lowest score, leaving out those that only inherit an error or are taken back. */
  readonly weakest: number | null;
  /** The most serious of the findings. */
  readonly severity: Severity | null;
  /** One line for people, such as "first error in step 2 · answer 77, expected 75". */
  readonly summary: string;
  /** What could not be seen, such as encrypted reasoning or a missing problem. */
  readonly notes: readonly string[];
  /** The user's messages, in an agent's run. */
  readonly turns?: readonly TurnReport[];
  /** Why an agent's run ended, where its log says. */
  readonly ending?: Ending;
  readonly steps: readonly StepReport[];
  readonly findings: readonly FindingReport[];
  /** The findings that `steplint.dismissed` hides. */
  readonly dismissed: readonly FindingReport[];
  /** Present where `steplint.jsonc` lists gates. */
  readonly gates?: readonly GateResult[];
}

export interface Suspect {
  readonly step: number;
  /** That it is the first error, going by the steps alone. */
  readonly probability: number;
}

export interface StepReport extends Pick<ScoreCaveats, 'isStandIn'> {
  readonly text: string;
  readonly range: Range;
  readonly kind: StepKind;
  /** A call counts as part of the reply. */
  readonly channel: Channel;
  readonly call: CallReport | null;
  /** Only for a sentence of an answer from documents. */
  readonly support?: SupportReport;
  readonly score: number | null;
  readonly label: Label;
  /** Null if it is unscored, or the finding that decided is dismissed. */
  readonly decidedBy: EvidenceSource | null;
  /** The most serious of the step's findings. */
  readonly severity: Severity | null;
  /** The wrong step that this one inherits from. */
  readonly buildsOn: number | null;
  /** The later step that takes this one back. */
  readonly correctedBy: number | null;
  /** Why the step is unscored, or what weakens its score. */
  readonly note: string | null;
  /** The evidence behind the score, in plain sentences. */
  readonly reasons: readonly string[];
  /** What to change or look at; null when there is nothing to do. */
  readonly directive: string | null;
}

export interface CallReport {
  readonly name: string;
  /** The text that the model wrote, where that is not JSON. */
  readonly arguments: Json;
  /** Null if the log has none. */
  readonly result: string | null;
  readonly failed: boolean;
}

export interface TurnReport {
  readonly text: string;
  readonly range: Range;
  /** The first step that could see the message. */
  readonly firstStep: number;
}

export interface SupportReport {
  /** The part of a passage that says most nearly the same, or the contrary. `passage` counts from 0. */
  readonly source: { readonly passage: number; readonly text: string; readonly range: Range } | null;
  /** In the step's `text`: the words that are in no passage. */
  readonly unseen: readonly Span[];
}

export interface FindingReport {
  readonly rule: string;
  readonly severity: Severity;
  /** Names the finding by its rule, its problem and its quote, wherever it stands. */
  readonly fingerprint: string;
  /** Null for the whole trace. */
  readonly step: number | null;
  readonly quote: string;
  /** Where the quote lies in the step's `text`; null if there is no step. */
  readonly span: Span | null;
  /** For a fault in a run's calls: its kind, with the tool and the argument but no value. */
  readonly title?: string;
  readonly message: string;
  readonly directive: string;
  /** The slip's correction, carried through the values that derive from it. */
  readonly fix: readonly Edit[] | null;
  /** `--fix` takes only a safe one. Null where `fix` is. */
  readonly fixSafety: 'safe' | 'unsafe' | null;
  /** Why an unsafe fix may do harm, and where. */
  readonly fixDoubts: readonly FixDoubt[];
  /** Such as "Use 84 and carry it through". */
  readonly fixTitle: string | null;
  /** What the fix leads to, such as "The answer becomes 75, as expected." */
  readonly fixOutcome: string | null;
  /** The correction of the slip alone, where `fix` does more than that. */
  readonly slipFix: { readonly title: string; readonly edits: readonly Edit[] } | null;
  readonly range: Range;
}

export interface FixDoubt {
  readonly range: Range;
  readonly message: string;
}

/** Something that could not be read or done. The JSON lists these as `problems`. */
export interface Failure {
  readonly file: string;
  readonly line: number | null;
  readonly message: string;
  /** Present when a field map would settle it: the fields to choose from for one role, likeliest first. */
  readonly candidates?: {
    readonly role: string;
    readonly fields: readonly { readonly path: string; readonly preview: string }[];
  };
}

export interface Edit {
  readonly range: Range;
  readonly newText: string;
}

/** In the source file, as in the Language Server Protocol. */
export interface Range {
  readonly start: Position;
  readonly end: Position;
}

export interface Position {
  readonly line: number;
  readonly character: number;
}
