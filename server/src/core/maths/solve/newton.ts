import { holdsAt, namesIn, type Equation, type RealPoint } from './equation';

const MOST_ITERATIONS = 40;
const SOLVED = 1e-10;
const FARTHEST = 1e9;
const SHARES = [1, 0.5, 0.2, 0.03];

/**
 * The values of all of a system's unknowns. The checks spend much of their time here, so vectors are not keyed by
 * name, and each is made once and then changed in place.
 */
type Vector = number[];

/** One equation of a system, as it looks near the current point. */
class Row {
  /** The gradient and the gap, both divided by the gradient's length. */
  readonly slopes: Vector;
  gap = NaN;
  norm = NaN;
  /** The part of the gradient that is new after the rows before. */
  readonly direction: Vector;
  addsDirection = false;
  /** Where the equation's variables stand in a vector. */
  private readonly slots: readonly number[];
  private readonly values: number[];

  constructor(
    private readonly equation: Equation,
    names: readonly string[],
  ) {
    this.slots = equation.variables.map((name) => names.indexOf(name));
    this.values = vectorOf(this.slots.length);
    this.slopes = vectorOf(names.length);
    this.direction = vectorOf(names.length);
  }

  gapAt(vector: Vector): number {
    const { slots, values, equation } = this;
    for (let own = 0; own < slots.length; own++) values[own] = vector[slots[own] ?? 0] ?? NaN;
    return equation.left(values) - equation.right(values);
  }

  linearise(vector: Vector): void {
    const { slots, slopes } = this;
    const gap = this.gapAt(vector);
    scale(0, vector, slopes);
    for (const slot of slots) {
      const value = vector[slot] ?? 0;
      const nudge = 1e-7 * Math.max(Math.abs(value), 0.01);
      vector[slot] = value + nudge;
      slopes[slot] = (this.gapAt(vector) - gap) / nudge;
      vector[slot] = value;
    }
    this.norm = Math.sqrt(dot(slopes, slopes)) || 1;
    this.gap = gap / this.norm;
    scale(1 / this.norm, slopes, slopes);
  }
}

/** Newton's method with the shortest step that meets all equations, halved until the gaps shrink. */
export function solve(equations: readonly Equation[], start: RealPoint): RealPoint | null {
  const names = namesIn(equations);
  const rows = equations.map((equation) => new Row(equation, names));
  const vector = names.map((name) => start[name] ?? NaN);
  const step = vectorOf(names.length);
  const next = vectorOf(names.length);
  for (let iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
    let remaining = 0;
    for (const row of rows) {
      row.linearise(vector);
      remaining += row.gap * row.gap;
    }
    let size = 1;
    for (const value of vector) size = Math.max(size, Math.abs(value));
    if (!Number.isFinite(remaining) || size > FARTHEST) return null;
    if (!(Math.sqrt(remaining) > SOLVED * size)) break;
    findShortestStep(rows, step);
    if (!findNearer(vector, step, rows, remaining, next)) break;
    scale(1, next, vector);
  }
  const found = { ...start };
  names.forEach((name, slot) => (found[name] = vector[slot] ?? NaN));
  return equations.every((equation) => holdsAt(equation, found, 1e-8)) ? found : null;
}

/** Whether some share of the step shrinks the gaps. `next` is then where it leads. */
function findNearer(
  vector: Vector,
  step: Vector,
  rows: readonly Row[],
  remaining: number,
  next: Vector,
): boolean {
  for (const share of SHARES) {
    scale(1, vector, next);
    add(-share, step, next);
    let distance = 0;
    for (const row of rows) distance += (row.gapAt(next) / row.norm) ** 2;
    if (distance < remaining * 0.98) return true;
  }
  return false;
}

/** Gram–Schmidt on the gradients. An equation that only repeats the others adds no direction. */
function findShortestStep(rows: readonly Row[], step: Vector): void {
  scale(0, rows[0]?.slopes ?? step, step);
  for (const row of rows) {
    const { slopes, gap, direction } = row;
    scale(1, slopes, direction);
    for (const earlier of rows) {
      if (earlier === row) break;
      if (earlier.addsDirection) add(-dot(direction, earlier.direction), earlier.direction, direction);
    }
    const length = Math.sqrt(dot(direction, direction));
    row.addsDirection = length > 1e-5;
    if (!row.addsDirection) continue;
    scale(1 / length, direction, direction);
    add((gap - dot(slopes, step)) / length, direction, step);
  }
}

function vectorOf(length: number): Vector {
  const vector = [];
  while (vector.length < length) vector.push(NaN);
  return vector;
}

function dot(a: Vector, b: Vector): number {
  let sum = 0;
  for (let slot = 0; slot < a.length; slot++) sum += (a[slot] ?? 0) * (b[slot] ?? 0);
  return sum;
}

// These two change their last argument.

function scale(factor: number, vector: Vector, result: Vector): void {
  for (let slot = 0; slot < vector.length; slot++) result[slot] = factor * (vector[slot] ?? 0);
}

function add(factor: number, other: Vector, vector: Vector): void {
  for (let slot = 0; slot < vector.length; slot++)
    vector[slot] = (vector[slot] ?? 0) + factor * (other[slot] ?? 0);
}
