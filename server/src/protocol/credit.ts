import type { Outcome, Failure, Range } from './report';
import type { Interval, Sample } from './runs';

/** A share of right answers, with what it rests on. */
export interface SuccessRate {
  /** Null where no outcome is known. */
  readonly value: number | null;
  readonly right: number;
  /** The runs whose outcome is known. */
  readonly count: number;
  /** Wilson's. */
  readonly interval: Interval | null;
}

/** What `steplint credit --format json` prints. Indices count from 0. */
export interface CreditReport {
  readonly schema: 1;
  /** In the order in which they were read. */
  readonly traces: readonly TraceCredit[];
  readonly groups: readonly GroupCredit[];
  readonly problems: readonly Failure[];
}

export interface TraceCredit {
  readonly file: string;
  readonly id: string;
  /** Its place in `groups`. */
  readonly group: number;
  readonly outcome: Outcome;
  /** Null if its outcome is unknown. */
  readonly advantage: LeafAdvantage | null;
  readonly steps: readonly StepCredit[];
}

/** Tree-GRPO's: the outcome as a z-score within the run's tree, and across all the trees of its problem. */
export interface LeafAdvantage {
  readonly within: number;
  readonly withinCount: number;
  readonly across: number;
  readonly acrossCount: number;
  readonly total: number;
}

/** The rate is that of the runs that share every step through this one. */
export interface StepCredit extends SuccessRate {
  /** The value less the value before the step. */
  readonly advantage: number | null;
  readonly range: Range;
}

/** The samples of one problem. */
export interface GroupCredit extends SuccessRate {
  readonly problem: string | null;
  /** Runs that count for nothing, because their outcome is unknown. */
  readonly unknown: number;
  readonly fork: Fork | null;
  /** One line for people: what the fork shows, or why there is none. */
  readonly summary: string;
}

export interface ListedGroup extends GroupCredit {
  readonly index: number;
  /** Names its problem and what came before that, wherever in the file they stand. */
  readonly key: string;
}

/** What the editor lists of a run's credit. Very long lists are cut short. */
export interface CreditIndex {
  /** Those with a fork come first. */
  readonly groups: readonly ListedGroup[];
  readonly totals: string;
  readonly failures: readonly Failure[];
  readonly failureCount: number;
}

/** The branch that costs the most right answers. */
export interface Fork {
  /** The id of the first run that takes it. */
  readonly trace: string;
  readonly step: number;
  readonly text: string;
  readonly branch: SuccessRate;
  /** The other runs that share the steps before it. */
  readonly others: SuccessRate;
  /** Fisher's one-sided p, times the number of branches that it was chosen from. */
  readonly pValue: number;
  /** Chance alone would seldom give such a split. */
  readonly isClear: boolean;
}

/** A group as it is drawn. */
export interface CreditTree extends GroupCredit {
  /** Depth first, so a node comes after its parent. */
  readonly nodes: readonly CreditNode[];
}

export interface CreditNode extends StepCredit {
  /** Null for a first step. */
  readonly parent: number | null;
  readonly step: number;
  readonly text: string;
  /** Every run that passes, whether or not its outcome is known. */
  readonly runs: number;
  /** The first of them, which `range` is in. */
  readonly trace: RunPlace;
  readonly isFork: boolean;
  /** The runs that end here. */
  readonly leaves: readonly CreditLeaf[];
}

export type RunPlace = Pick<Sample, 'file' | 'id' | 'place' | 'digest'>;

export interface CreditLeaf extends RunPlace {
  readonly answer: string | null;
  readonly outcome: Outcome;
  readonly advantage: LeafAdvantage | null;
}

/** Two next steps after one prefix. `prompt`, `chosen` and `rejected` are the columns of TRL's preference data. */
export interface PreferencePair {
  readonly prompt: string;
  readonly chosen: string;
  readonly rejected: string;
  readonly step: number;
  readonly chosenId: string;
  readonly chosenValue: number;
  readonly chosenCount: number;
  readonly rejectedId: string;
  readonly rejectedValue: number;
  readonly rejectedCount: number;
}

/** Such as "3 of 8 right". */
export function rateText({ right, count }: SuccessRate): string {
  return count === 0 ? 'outcome unknown' : `${right} of ${count} right`;
}

/** Such as "14–69%". */
export function intervalText({ low, high }: Interval): string {
  return `${Math.round(100 * low)}–${Math.round(100 * high)}%`;
}

/** With a sign, unless it rounds to nothing. */
export function signed(value: number, digits = 2): string {
  const size = Math.abs(value).toFixed(digits);
  return Number(size) === 0 ? size : `${value < 0 ? '−' : '+'}${size}`;
}
