import type { Token } from './tokens';

/** A trace as the features read it. */
export interface TokenisedTrace {
  readonly problem: readonly Token[];
  readonly steps: readonly (readonly Token[])[];
}

/** A named value for each step. A column that a trace lacks is all zeros. */
export type Columns = Map<string, Float32Array>;

/** Evidence about one step that a hover can name. Its weight is how far the score moves without its columns. */
export interface Clue {
  readonly step: number;
  readonly columns: readonly string[];
  readonly sentence: string;
}

export interface FeatureSet {
  readonly columns: Columns;
  readonly clues: readonly Clue[];
}

/** Turns one record for each step into columns named `family.key`. */
export function columnsOf(
  family: string,
  rows: readonly Readonly<Record<string, number | boolean>>[],
): Columns {
  const byKey: Columns = new Map();
  rows.forEach((row, step) => {
    for (const key in row) {
      if (!row[key]) continue;
      const column = byKey.get(key) ?? new Float32Array(rows.length);
      column[step] = Number(row[key]);
      byKey.set(key, column);
    }
  });
  return new Map([...byKey].map(([key, column]) => [`${family}.${key}`, column]));
}

export function ratio(part: number, whole: number): number {
  return whole === 0 ? 0 : part / whole;
}

export function count<Item>(items: Iterable<Item>, holds: (item: Item) => boolean): number {
  let total = 0;
  for (const item of items) if (holds(item)) total++;
  return total;
}
