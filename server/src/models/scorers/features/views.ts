import type { Column, Columns } from './feature-set';

/** Ways to see a column from one step. A feature is named `column` or `column@view`. */
const VIEWS: Readonly<Record<string, (column: Column) => Column>> = {
  previous: (column) => column.map((_, step) => (step === 0 ? 0 : (column[step - 1] ?? 0))),
  next: (column) => column.map((_, step) => column[step + 1] ?? 0),
  before: sumsBefore,
  after: (column) => sumsBefore(column.toReversed()).reverse(),
  share: (column) => scaled(column, sumOf(column)),
  shareBefore: (column) => scaled(sumsBefore(column), sumOf(column)),
  ofPeak: (column) =>
    scaled(
      column,
      column.reduce((peak, value) => Math.max(peak, value), 0),
    ),
  mean: (column) => new Array<number>(column.length).fill(sumOf(column) / column.length),
};

/** The views that a step's own value enters directly, and that fall to zero with it. */
export function ownViewsOf(column: string): string[] {
  return [column, `${column}@share`, `${column}@ofPeak`];
}

/** Makes a function that lays out columns as one row of the named features for each step. */
export function rowWriter(features: readonly string[]): (columns: Columns, steps: number) => Float32Array {
  const readers = features.map((feature) => {
    const [name = '', viewName] = feature.split('@');
    const view = viewName === undefined ? null : VIEWS[viewName];
    if (view === undefined)
      throw new RangeError(`The model asks for a feature that this version lacks: ${feature}.`);
    return { name, view };
  });
  return (columns, steps) => {
    const rows = new Float32Array(steps * readers.length);
    readers.forEach(({ name, view }, at) => {
      const column = columns.get(name);
      if (!column) return;
      const values = view ? view(column) : column;
      for (let step = 0; step < steps; step++) rows[step * readers.length + at] = values[step] ?? 0;
    });
    return rows;
  };
}

function sumsBefore(column: Column): number[] {
  let total = 0;
  return column.map((value) => {
    const before = total;
    total += value;
    return before;
  });
}

function sumOf(column: Column): number {
  return column.reduce((total, value) => total + value, 0);
}

function scaled(column: Column, whole: number): Column {
  return column.map((value) => (whole === 0 ? 0 : value / whole));
}
