import type { Token } from './tokens';

/** A trace as the features read it. */
export interface TokenisedTrace {
  readonly problem: readonly Token[];
  readonly steps: readonly (readonly Token[])[];
  /** For each step, those of its tokens that lie in a claim which a check found true. */
  readonly verified: readonly (readonly Token[])[];
}

/** A value for each step. */
export type Column = readonly number[];

/** By name. A column that a trace lacks is all zeros. */
export type Columns = ReadonlyMap<string, Column>;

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
  const byKey = new Map<string, number[]>();
  rows.forEach((row, step) => {
    for (const key in row) {
      if (!row[key]) continue;
      let column = byKey.get(key);
      if (!column) byKey.set(key, (column = rows.map(() => 0)));
      column[step] = Number(row[key]);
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
