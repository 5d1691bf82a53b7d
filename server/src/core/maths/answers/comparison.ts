/**
 * `same` is equal. `close` is right against a reference, but not equal to it: one side is rounded, or leaves out what
 * the problem implies. Free text that differs is `unknown`: it may say the same in other words.
 */
export type Comparison = 'same' | 'close' | 'different' | 'unknown';

/** What bears on a comparison besides its two sides. */
export interface Setting {
  /** Empty if it is not known. */
  readonly problem: string;
  /** The share of the reference by which a number may differ from it. */
  readonly tolerance: number;
}

/** Of an answer with a reference, in that order. */
export type Compare = (answer: string, reference: string) => Comparison;

export function agrees(comparison: Comparison): boolean {
  return comparison === 'same' || comparison === 'close';
}

export function sameIf(condition: boolean): Comparison {
  return condition ? 'same' : 'different';
}

/** Of a whole, given its parts. */
export function allOf(comparisons: readonly Comparison[]): Comparison {
  return (['different', 'unknown', 'close'] as const).find((worst) => comparisons.includes(worst)) ?? 'same';
}

/** Of alternatives, any of which will do. */
export function anyOf(comparisons: readonly Comparison[]): Comparison {
  return (['same', 'close', 'unknown'] as const).find((best) => comparisons.includes(best)) ?? 'different';
}

/** For a reading that is only a guess: an agreement under it counts for no more than `most`. */
export function atMost(most: 'close' | 'unknown', comparison: Comparison): Comparison {
  return agrees(comparison) ? most : comparison;
}

export function compareInOrder<Item>(
  left: readonly Item[],
  right: readonly Item[],
  compare: (a: Item, b: Item) => Comparison,
): Comparison {
  if (left.length !== right.length) return 'different';
  return allOf(left.map((item, index) => compare(item, right[index] as Item)));
}

/** Each item needs a partner of its own. The surest pairs are made first. */
export function compareUnordered<Item>(
  left: readonly Item[],
  right: readonly Item[],
  compare: (a: Item, b: Item) => Comparison,
): Comparison {
  if (left.length !== right.length) return 'different';
  let rows = left.map((a) => right.map((b) => compare(a, b)));
  const taken = new Set<number>();
  for (const level of ['same', 'close', 'unknown'] as const) {
    rows = rows.filter((row) => {
      const partner = row.findIndex((comparison, column) => comparison === level && !taken.has(column));
      if (partner >= 0) taken.add(partner);
      return partner < 0;
    });
    if (rows.length === 0) return level;
  }
  return 'different';
}
