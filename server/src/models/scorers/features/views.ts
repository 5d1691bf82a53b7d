import { groupBy } from '../../../core/text/group-by';
import { ratio, type Table } from './table';

/**
 * A view reaches this many steps to either side. Seen against the whole of a long trace, any step would look too small
 * to matter, and score 99.
 */
export const REACH = 8;

/** A column, and the sum of its values before each step and after the last. */
interface Column {
  readonly values: readonly number[];
  readonly sums: readonly number[];
}

/** Ways to see a column from a step. A feature is named `column` or `column@view`. */
const VIEWS: Readonly<Record<string, (column: Column, step: number) => number>> = {
  own: valueAt,
  previous: (column, step) => (step > 0 ? valueAt(column, step - 1) : 0),
  next: (column, step) => (step + 1 < column.values.length ? valueAt(column, step + 1) : 0),
  before: sumBefore,
  after: (column, step) => sumOf(column, step + 1, step + 1 + REACH),
  share: (column, step) => ratio(valueAt(column, step), sumAround(column, step)),
  shareBefore: (column, step) => ratio(sumBefore(column, step), sumAround(column, step)),
  ofPeak: (column, step) => ratio(valueAt(column, step), peakAround(column, step)),
  mean: (column, step) =>
    sumAround(column, step) / (Math.min(step, REACH) + Math.min(column.values.length - step, 1 + REACH)),
};

/** The views that a step's own value enters directly, and that fall to zero with it. */
const OWN_VIEWS = ['own', 'share', 'ofPeak'];

/** For each column, the positions of the features that a step loses without it. */
export function mutedBy(features: readonly string[]): Map<string, number[]> {
  const parts = features.map(columnAndView);
  const own = parts.flatMap(([, view], at) => (OWN_VIEWS.includes(view) ? at : []));
  return groupBy(own, (at) => parts[at]?.[0] ?? '');
}

/** Lays out a table as rows of the named features. It makes one row at a time, since rows are large. */
export function rowWriter(features: readonly string[]): (table: Table) => (step: number) => Float32Array {
  const readers = features.map((feature, at) => {
    const [name, viewName] = columnAndView(feature);
    const view = VIEWS[viewName];
    if (!view) throw new RangeError(`The model asks for a feature that this version lacks: ${feature}.`);
    return { name, view, at };
  });
  return ({ columns }) => {
    const summed = new Map([...columns].map(([name, values]) => [name, withSums(values)]));
    const present: { column: Column; view: (typeof VIEWS)[string]; at: number }[] = [];
    for (const { name, view, at } of readers) {
      const column = summed.get(name);
      if (column) present.push({ column, view, at });
    }
    return (step) => {
      const row = new Float32Array(features.length);
      for (const { column, view, at } of present) row[at] = view(column, step);
      return row;
    };
  };
}

function columnAndView(feature: string): [column: string, view: string] {
  const [column = '', view = 'own'] = feature.split('@');
  return [column, view];
}

function withSums(values: readonly number[]): Column {
  const sums = [0];
  let sum = 0;
  for (const value of values) sums.push((sum += value));
  return { values, sums };
}

function valueAt({ values }: Column, step: number): number {
  return values[step] ?? 0;
}

function sumOf({ values, sums }: Column, start: number, end: number): number {
  return (sums[Math.min(end, values.length)] ?? 0) - (sums[Math.max(start, 0)] ?? 0);
}

function sumBefore(column: Column, step: number): number {
  return sumOf(column, step - REACH, step);
}

function sumAround(column: Column, step: number): number {
  return sumOf(column, step - REACH, step + 1 + REACH);
}

function peakAround({ values }: Column, step: number): number {
  return Math.max(...values.slice(Math.max(0, step - REACH), step + 1 + REACH));
}
