import { holdsAt, namesIn, type Equation, type RealPoint } from './equation';

const MOST_ITERATIONS = 40;
const SOLVED = 1e-10;
const FARTHEST = 1e9;
const SHARES = [1, 0.5, 0.2, 0.03];

/** The values of all of a system's unknowns. The checks spend much of their time here, so these are not keyed by name. */
type Vector = readonly number[];

interface Gap {
  /** Where its equation's variables stand in a vector. */
  readonly slots: readonly number[];
  readonly at: (vector: Vector) => number;
}

interface Row {
  /** The gradient and the gap, both divided by the gradient's length. */
  readonly slopes: Vector;
  readonly gap: number;
  readonly norm: number;
}

/** Newton's method with the shortest step that meets all equations, halved until the gaps shrink. */
export function solve(equations: readonly Equation[], start: RealPoint): RealPoint | null {
  const names = namesIn(equations);
  const gaps = equations.map((equation) => gapOf(equation, names));
  let vector: Vector = names.map((name) => start[name] ?? NaN);
  for (let iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
    const rows = gaps.map((gap) => linearise(gap, vector));
    const remaining = rows.reduce((sum, { gap }) => sum + gap * gap, 0);
    const size = vector.reduce((largest, value) => Math.max(largest, Math.abs(value)), 1);
    if (!Number.isFinite(remaining) || size > FARTHEST) return null;
    const next = Math.sqrt(remaining) > SOLVED * size && nearer(vector, gaps, rows, remaining);
    if (!next) break;
    vector = next;
  }
  const found = { ...start };
  for (const [slot, name] of names.entries()) found[name] = vector[slot] ?? NaN;
  return equations.every((equation) => holdsAt(equation, found, 1e-8)) ? found : null;
}

function gapOf({ left, right, variables }: Equation, names: readonly string[]): Gap {
  const slots = variables.map((name) => names.indexOf(name));
  const values = slots.map(() => NaN);
  return {
    slots,
    at(vector) {
      for (let own = 0; own < slots.length; own++) values[own] = vector[slots[own] ?? 0] ?? NaN;
      return left(values) - right(values);
    },
  };
}

function linearise({ slots, at }: Gap, vector: Vector): Row {
  const gap = at(vector);
  const nudged = vector.slice();
  const slopes = scale(0, vector.slice());
  for (const slot of slots) {
    const value = vector[slot] ?? 0;
    const nudge = 1e-7 * Math.max(Math.abs(value), 0.01);
    nudged[slot] = value + nudge;
    slopes[slot] = (at(nudged) - gap) / nudge;
    nudged[slot] = value;
  }
  const norm = Math.sqrt(dot(slopes, slopes)) || 1;
  return { slopes: scale(1 / norm, slopes), gap: gap / norm, norm };
}

function nearer(
  vector: Vector,
  gaps: readonly Gap[],
  rows: readonly Row[],
  remaining: number,
): Vector | null {
  const step = shortestStep(rows);
  for (const share of SHARES) {
    const next = add(-share, step, vector.slice());
    const distance = gaps.reduce((sum, { at }, row) => sum + (at(next) / (rows[row]?.norm ?? 1)) ** 2, 0);
    if (distance < remaining * 0.98) return next;
  }
  return null;
}

/** Gram–Schmidt on the gradients. An equation that only repeats the others adds no direction. */
function shortestStep(rows: readonly Row[]): Vector {
  const directions: Vector[] = [];
  const step = scale(0, rows[0]?.slopes.slice() ?? []);
  for (const { slopes, gap } of rows) {
    const rest = slopes.slice();
    for (const known of directions) add(-dot(rest, known), known, rest);
    const length = Math.sqrt(dot(rest, rest));
    if (!(length > 1e-5)) continue;
    directions.push(scale(1 / length, rest));
    add((gap - dot(slopes, step)) / length, rest, step);
  }
  return step;
}

function dot(a: Vector, b: Vector): number {
  let sum = 0;
  for (let slot = 0; slot < a.length; slot++) sum += (a[slot] ?? 0) * (b[slot] ?? 0);
  return sum;
}

// These two change their last argument.

function scale(factor: number, vector: number[]): number[] {
  for (let slot = 0; slot < vector.length; slot++) vector[slot] = factor * (vector[slot] ?? 0);
  return vector;
}

function add(factor: number, other: Vector, vector: number[]): Vector {
  for (let slot = 0; slot < vector.length; slot++)
    vector[slot] = (vector[slot] ?? 0) + factor * (other[slot] ?? 0);
  return vector;
}
