import type { CritiquesUsed } from './judging';
import type { MarkKind } from './marks';
import type { RecordPlace, TraceLink } from './records';
import type { Aggregate, Grade, Label, Outcome, Failure, Severity } from './report';
import type { Cause } from './runs';
import type { RunFacts } from './vocabulary';

/** One trace in the run explorer. All but `result` is known as soon as its record is read. */
export interface RunRow extends RunFacts {
  /** Its position in the run. */
  readonly index: number;
  /** Its record's digest, its number there and its file, with spaces between. Copies of a record share it. */
  readonly key: string;
  /** Its path within the run's folder; empty if the run is one file. */
  readonly file: string;
  readonly place: RecordPlace;
  readonly id: string;
  readonly hasOwnId: boolean;
  /** On one line. A very long one loses its middle. */
  readonly problem: string;
  readonly stepCount: number;
  /** Of all its steps. */
  readonly characters: number;
  /** Absent without any. */
  readonly calls?: CallTally;
  readonly result: RowResult | null;
  /** For a trial of a task or a trace without a score, if its problem has other samples. It comes when all are scored. */
  readonly peers?: Peers;
}

export interface CallTally {
  readonly count: number;
  readonly failed: number;
  /** Each once. */
  readonly tools: readonly string[];
}

/** The samples of one problem, the trace itself among them. */
export interface Peers {
  readonly count: number;
  readonly right: number;
  /** Those that give the trace's answer; null if it gives none. */
  readonly votes: number | null;
}

export interface RowResult {
  readonly outcome: Outcome;
  readonly disputedGrade: Grade | null;
  readonly answer: string | null;
  readonly answerUnit: string | null;
  readonly reference: string | null;
  /** The reference is in none of the trace's passages. */
  readonly isReferenceUnretrieved?: true;
  readonly score: number | null;
  /** Why there is no score. */
  readonly scoreNote: string | null;
  readonly label: Label;
  readonly severity: Severity | null;
  /** A judge's critique is among its evidence. */
  readonly isJudged: boolean;
  readonly summary: string;
  /** The steps' marks. In a long trace, each stands for several steps and is the worst of them. */
  readonly strip: readonly StripCell[];
  /** The first error or warning. */
  readonly fault: Fault | null;
  /** The step to read first: that of `fault`, else the scorer's best guess. */
  readonly suspect: number | null;
  /** Null unless it failed. */
  readonly cause: Cause | null;
  /** A finding of each rule, `fault` among them, and the failed gates. */
  readonly failures: readonly Fault[];
  /** The share of the thinking that follows the step that first states the final answer; null without an answer. */
  readonly afterAnswer: number | null;
}

export type StripCell = readonly [kind: MarkKind, points: number | null];

export interface Fault {
  /** `waste` is a finding that is only information, such as a loop. */
  readonly source: 'error' | 'warning' | 'gate' | 'waste';
  /** A rule, or a gate's name. */
  readonly kind: string;
  /** Null for the answer or the whole trace. */
  readonly step: number | null;
  readonly message: string;
}

export interface RunProgress {
  readonly state: 'listing' | 'scoring' | 'done' | 'stopped';
  /** Rows past this are gone. */
  readonly rowCount: number;
  readonly scoredCount: number;
  readonly fileCount: number;
  /** The files of a folder that show no sign of a trace. */
  readonly passedOver: readonly string[];
  /** The first of `problemCount`. Each names its file as a row does. */
  readonly problems: readonly Failure[];
  readonly problemCount: number;
  readonly scorer: string;
  readonly critiques: CritiquesUsed | null;
  readonly aggregate: Aggregate;
}

export interface RunUpdate {
  /** Those that are new or have changed. */
  readonly rows: readonly RunRow[];
  readonly progress: RunProgress;
}

export type ExportKind = 'records' | 'csv';

export interface Exported {
  readonly traces: number;
  /** Traces that were not asked for, and came along because they share a record with one that was. */
  readonly others: number;
}

export function linkTo({ file, place, key }: RunRow): TraceLink {
  return { file, place, recordDigest: key.slice(0, key.indexOf(' ')) };
}

export const OUTCOME_NAMES: Readonly<Record<Outcome, string>> = {
  correct: 'Right',
  incorrect: 'Wrong',
  'no-answer': 'No answer',
  'cut-off': 'Cut off',
  unknown: 'Ungraded',
};
