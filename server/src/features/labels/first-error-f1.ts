import { jackknife, tallyOf, type Tally } from '../../core/statistics/intervals';
import { mean } from '../../core/statistics/statistics';
import { groupBy } from '../../core/text/group-by';
import type { Interval } from '../../protocol/runs';

/** Where a trace's labels put its first error, and where we do. */
export interface Guess {
  /** The same for all samples of a problem. */
  readonly problem: string;
  readonly subset: string | null;
  readonly firstError: number | null;
  readonly guess: number | null;
}

type Count = (name: string) => number;

const KINDS = ['error', 'clean'] as const;

/** From 0 to 100: the harmonic mean of the accuracies on traces with an error and on clean ones. Null without both. */
export function firstErrorF1(guesses: readonly Guess[]): number | null {
  const { parts, partOf } = partsOf(guesses);
  const total = tallyOf(guesses.map((guess) => [cellOf('', partOf(guess), guess), 1]));
  return parts.length === 0 ? null : f1Of('', parts, (name) => total.get(name) ?? 0);
}

export function f1Interval(guesses: readonly Guess[]): Interval | null {
  const interval = intervalOf([guesses]);
  const f1 = firstErrorF1(guesses);
  if (!interval || f1 === null) return null;
  return { low: Math.max(0, Math.min(f1, interval.low)), high: Math.min(100, Math.max(f1, interval.high)) };
}

/** Of the first F1 less the second. Both lists are of the same traces. */
export function f1LeadInterval(ours: readonly Guess[], theirs: readonly Guess[]): Interval | null {
  const interval = intervalOf([ours, theirs]);
  return interval && { low: Math.max(-100, interval.low), high: Math.min(100, interval.high) };
}

function intervalOf([ours = [], theirs]: readonly (readonly Guess[])[]): Interval | null {
  const { parts, partOf } = partsOf(ours);
  if (parts.length === 0) return null;
  const cellsOf = (side: string, guesses: readonly Guess[]): { problem: string; cell: string }[] =>
    guesses.map((guess) => ({ problem: guess.problem, cell: cellOf(side, partOf(guess), guess) }));
  const problems = groupBy(
    [...cellsOf('ours', ours), ...cellsOf('theirs', theirs ?? [])],
    ({ problem }) => problem,
  );
  const tallies = [...problems.values()].map((cells) => tallyOf(cells.map(({ cell }) => [cell, 1])));
  return jackknife(
    [...tallies, ...parts.flatMap(imaginedProblems)],
    (count) => f1Of('ours', parts, count) - (theirs ? f1Of('theirs', parts, count) : 0),
  );
}

/** A hit and a miss of each kind for each side, so that five hits in five do not look certain. */
function imaginedProblems(part: string): Tally[] {
  return KINDS.flatMap((kind) =>
    [true, false].map((isHit) =>
      tallyOf([
        [cellName('ours', part, kind, isHit), 1],
        [cellName('theirs', part, kind, !isHit), 1],
      ]),
    ),
  );
}

/** The subsets that have an F1 of their own, if every trace is in one; else all traces as one part. */
function partsOf(guesses: readonly Guess[]): { parts: string[]; partOf: (guess: Guess) => string } {
  const hasBoth = (own: readonly Guess[]): boolean =>
    new Set(own.map(({ firstError }) => firstError === null)).size === KINDS.length;
  const subsets = groupBy(guesses, ({ subset }) => subset);
  const parts = [...subsets].flatMap(([name, own]) => (hasBoth(own) ? String(name) : []));
  if (!subsets.has(null) && parts.length > 0) return { parts, partOf: ({ subset }) => String(subset) };
  return { parts: hasBoth(guesses) ? ['all'] : [], partOf: () => 'all' };
}

function f1Of(side: string, parts: readonly string[], count: Count): number {
  const scores = parts.map((part) => {
    const [a = 0, b = 0] = KINDS.map((kind) => {
      const hits = count(cellName(side, part, kind, true));
      return hits / (hits + count(cellName(side, part, kind, false)));
    });
    return a + b === 0 ? 0 : (100 * 2 * a * b) / (a + b);
  });
  return mean(scores) ?? 0;
}

function cellOf(side: string, part: string, { firstError, guess }: Guess): string {
  return cellName(side, part, firstError === null ? 'clean' : 'error', guess === firstError);
}

function cellName(side: string, part: string, kind: (typeof KINDS)[number], isHit: boolean): string {
  return `${side} ${part} ${kind} ${isHit}`;
}
