import type { Equation, RealPoint } from './equation';

/** The coefficient of each name, then the constant, of a sum that is zero. */
type Row = readonly number[];

const NOISE = 1e-9;

/** Linear equations with a common solution, kept so that each has an unknown that the others lack. */
export class LinearSystem {
  readonly #rows: { readonly pivot: number; row: Row }[] = [];

  constructor(private readonly names: readonly string[]) {}

  /** How an equation stands to those added so far. Null if it is not linear. */
  standingOf(equation: Equation): 'follows' | 'contradicts' | 'independent' | null {
    const rest = this.#restOf(equation);
    if (!rest) return null;
    const first = rest.findIndex((entry) => entry !== 0);
    return first < 0 ? 'follows' : first === this.names.length ? 'contradicts' : 'independent';
  }

  /** Takes an independent equation. */
  add(equation: Equation): void {
    const rest = this.#restOf(equation) ?? [];
    const pivot = rest.findIndex((entry) => entry !== 0);
    const row = rest.map((entry) => entry / (rest[pivot] ?? NaN));
    for (const other of this.#rows) other.row = without(other.row, row, pivot);
    this.#rows.push({ pivot, row });
  }

  /** With 0 for each unknown that is left free. */
  solution(): RealPoint {
    const valueOf = (slot: number): number =>
      0 - (this.#rows.find(({ pivot }) => pivot === slot)?.row.at(-1) ?? 0);
    return Object.fromEntries(this.names.map((name, slot) => [name, valueOf(slot)]));
  }

  #restOf(equation: Equation): Row | null {
    const written = rowOf(equation, this.names);
    return written && this.#rows.reduce((rest, { row, pivot }) => without(rest, row, pivot), written);
  }
}

/** Takes away the multiple of `row`, which has 1 at the pivot, that clears that place. */
function without(from: Row, row: Row, pivot: number): Row {
  return from.map((entry, at) => difference(entry, (from[pivot] ?? 0) * (row[at] ?? 0)));
}

function difference(a: number, b: number): number {
  return Math.abs(a - b) <= NOISE * Math.max(Math.abs(a), Math.abs(b)) ? 0 : a - b;
}

function rowOf(equation: Equation, names: readonly string[]): Row | null {
  const own = coefficientsOf(equation);
  if (own.length === 0) return null;
  const row = names.map((name) => own[equation.variables.indexOf(name)] ?? 0);
  row.push(own.at(-1) ?? 0);
  return row;
}

export function isLinear(equation: Equation): boolean {
  return coefficientsOf(equation).length > 0;
}

/** Of its own variables, then the constant. Empty if it is not linear. */
function coefficientsOf(equation: Equation): Row {
  if (equation.coefficients) return equation.coefficients;
  const { left, right, variables } = equation;
  const gapWith = (valueAt: (slot: number) => number): number => {
    const values = variables.map((_, slot) => valueAt(slot));
    return left(values) - right(values);
  };
  const constant = gapWith(() => 0);
  const slopes = variables.map((_, own) =>
    difference(
      gapWith((slot) => Number(slot === own)),
      constant,
    ),
  );
  // Both signs, since an absolute value is linear on either side.
  const isStraight = [1, -1].every((sign) => {
    const irregular = (slot: number): number => sign * ((slot % 2 === 0 ? -37.3 : 21.9) - 1.7 * slot);
    const expected = slopes.reduce((sum, slope, slot) => sum + slope * irregular(slot), constant);
    return Number.isFinite(expected) && difference(gapWith(irregular), expected) === 0;
  });
  return (equation.coefficients = isStraight ? [...slopes, constant] : []);
}
