import { groupBy } from '../../../core/text/group-by';
import { ratio, type Table } from './table';

/** Ways to see a column from each step. Each changes a copy in place. A feature is named `column` or `column@view`. */
const VIEWS: Readonly<Record<string, (values: Float64Array) => Float64Array>> = {
  own: (values) => values,
  previous: (values) => values.copyWithin(1, 0).fill(0, 0, 1),
  next: (values) => values.copyWithin(0, 1).fill(0, -1),
  before: sumsBefore,
  after: (values) => sumsBefore(values.reverse()).reverse(),
  share: (values) => sharesOf(sumOf(values), values),
  shareBefore: (values) => sharesOf(sumOf(values), sumsBefore(values)),
  ofPeak: (values) =>
    sharesOf(
      values.reduce((peak, value) => Math.max(peak, value), 0),
      values,
    ),
  mean: (values) => values.fill(sumOf(values) / values.length),
};

/** The views that a step's own value enters directly, and that fall to zero with it. */
const OWN_VIEWS = ['own', 'share', 'ofPeak'];

/** For each column, the positions of the features that a step loses without it. */
export function mutedBy(features: readonly string[]): Map<string, number[]> {
  const parts = features.map(partsOf);
  const own = parts.flatMap(([, view], at) => (OWN_VIEWS.includes(view) ? at : []));
  return groupBy(own, (at) => parts[at]?.[0] ?? '');
}

/** Lays out a table as rows of the named features. It makes one row at a time, since rows are large. */
export function rowWriter(features: readonly string[]): (table: Table) => (step: number) => Float32Array {
  const readers = features.map((feature, at) => {
    const [name, viewName] = partsOf(feature);
    const view = VIEWS[viewName];
    if (!view) throw new RangeError(`The model asks for a feature that this version lacks: ${feature}.`);
    return { name, view, at };
  });
  return ({ columns, steps }) => {
    const values = new Float64Array(steps);
    const present = readers.filter(({ name }) => columns.has(name));
    const cells = new Float32Array(present.length * steps);
    present.forEach(({ name, view }, index) => {
      values.set(columns.get(name) ?? []);
      cells.set(view(values), index * steps);
    });
    return (step) => {
      const row = new Float32Array(features.length);
      present.forEach(({ at }, index) => (row[at] = cells[index * steps + step] ?? 0));
      return row;
    };
  };
}

function partsOf(feature: string): [column: string, view: string] {
  const [column = '', view = 'own'] = feature.split('@');
  return [column, view];
}

function sumsBefore(values: Float64Array): Float64Array {
  for (let step = 0, total = 0; step < values.length; step++) {
    const value = values[step] ?? 0;
    values[step] = total;
    total += value;
  }
  return values;
}

function sumOf(values: Float64Array): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

function sharesOf(whole: number, values: Float64Array): Float64Array {
  for (let step = 0; step < values.length; step++) values[step] = ratio(values[step] ?? 0, whole);
  return values;
}
