import type { FaultKind } from './faults';
import type { CritiquesUsed } from './judging';
import type { Aggregate, Failure } from './report';
import type { Interval, Sample } from './runs';

/** Two runs side by side, as `compare --format json` prints them. */
export interface Comparison {
  readonly schema: 1;
  readonly scorer: string;
  readonly aggregate: Aggregate;
  readonly critiques: CritiquesUsed | null;
  /** The ids of the pairs that got worse or better, and of the traces that have no partner. */
  readonly worse: readonly string[];
  readonly better: readonly string[];
  readonly unmatched: readonly string[];
  /** One id for each problem of the old run that no pair covers. */
  readonly lacking: readonly string[];
  /** Null where no pair has the measure on both sides. */
  readonly changes: Readonly<Record<MeasureName, Change | null>>;
  /** The share of traces with an error or a warning of each rule, the largest change first. */
  readonly errorKinds: readonly (Change & { readonly rule: string })[];
  /** How each group of failed traces grew or shrank, the largest change first. */
  readonly faults: readonly FaultChange[];
  /** The worse, then the better, then the rest, each in the new run's order. */
  readonly pairs: readonly Pair[];
  readonly unpaired: readonly Unpaired[];
  readonly problems: readonly Failure[];
}

/** Each measure, with what people call it. Shares and scores run from 0 to 1. */
export const MEASURES = {
  accuracy: 'Accuracy',
  score: 'Process score',
  provedError: 'With a proved error',
  cutOff: 'Cut off',
  noAnswer: 'No answer',
  steps: 'Steps',
  characters: 'Characters',
} as const;

export type MeasureName = keyof typeof MEASURES;

/** Means over the problems that both runs have. Each problem counts once, however many samples it has. */
export interface Change {
  readonly old: number;
  readonly new: number;
  /** New less old. */
  readonly difference: number;
  /** Of the difference; null with a single problem. */
  readonly interval: Interval | null;
  readonly problemCount: number;
}

/** Of the share of traces that fail by one cause. */
export interface FaultChange extends Change, FaultKind {
  /** Of the traces that have a partner. */
  readonly counts: Readonly<Record<'old' | 'new', number>>;
}

export interface Pair {
  /** That of its task, or else of `new`. */
  readonly id: string;
  readonly taskId?: string;
  readonly problem: string | null;
  readonly joinedBy: 'task' | 'id' | 'problem';
  /** The problem's text is not the same, as when the prompt is part of it. False for a task, whose user may word it anew. */
  readonly problemDiffers: boolean;
  readonly change: 'worse' | 'better' | 'same';
  /** What `change` rests on: rewards or right answers, or without references, proved errors, and a judge's too if it has read both sides. */
  readonly basis: 'outcome' | 'errors' | 'critiques';
  /** The two traces to read. Of several samples, those that show the change best. */
  readonly old: Sample;
  readonly new: Sample;
  /** How many samples each side has, and how many of them are good by `basis`. */
  readonly samples: Readonly<Record<'old' | 'new', { readonly count: number; readonly good: number }>>;
  /** The mean of each side, where every sample has one. They then decide `change`. */
  readonly rewards?: Readonly<Record<'old' | 'new', number>>;
  /** The first step in which `old` and `new` differ by more than white space; null if none does. */
  readonly partsAt: number | null;
}

export interface Unpaired extends Sample {
  readonly run: 'old' | 'new';
  readonly problem: string | null;
  /** A sentence. */
  readonly reason: string;
}
