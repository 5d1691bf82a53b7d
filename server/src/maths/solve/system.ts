import type { RealPoint } from './compile';
import { gapAt, holdsAt, startingPoint, type Equation } from './equation';

const STARTS = 8;
const MOST_ITERATIONS = 40;
const SOLVED = 1e-10;
const FARTHEST = 1e9;

/**
 * Whether one equation is a sound step from another: all solutions of one solve the other, as after
 * squaring, or after dropping a factor or a root. Null if either has no real solution that can be found.
 */
export function isSoundStep(from: Equation, to: Equation): boolean | null {
  const tolerance = Math.max(from.tolerance, to.tolerance, 1e-6);
  const names = namesIn([from, to]);
  let isKnown = true;
  for (const [solved, other] of [
    [to, from],
    [from, to],
  ] as const) {
    const solutions = solutionsOf([solved], names).filter((point) => Number.isFinite(gapAt(other, point)));
    if (solutions.length > 0 && solutions.every((point) => holdsAt(other, point, tolerance))) return true;
    isKnown &&= solutions.length > 0;
  }
  return isKnown ? false : null;
}

/** Whether the conclusion holds on a whole branch of the premises' common solutions. */
export function followsFrom(premises: readonly Equation[], conclusion: Equation): boolean {
  const all = [...premises, conclusion];
  const names = namesIn(all);
  const tolerance = Math.max(1e-5, ...all.map((equation) => equation.tolerance));
  // Nearly anything holds where a variable is zero, so such a solution supports only "x = 0" and its like.
  const isTelling = (point: RealPoint | null): point is RealPoint =>
    point !== null &&
    (conclusion.variables.length === 1 ||
      conclusion.variables.every((name) => Math.abs(point[name] ?? 0) > 1e-3));
  const nudged = (point: RealPoint): RealPoint =>
    Object.fromEntries(
      names.map((name, index) => [name, (point[name] ?? 0) * (1.03 + index / 37) + 0.011 * (index + 1)]),
    );
  for (let trial = 0; trial < STARTS / 2; trial++) {
    const start = startingPoint(names, trial === 2 ? 4 : trial);
    const solution = solve(premises, start);
    if (isTelling(solution) && holdsAt(conclusion, solution, tolerance)) return true;
    // The conclusion may pick another root or branch, so look from its side too.
    const picked = solve([conclusion], start);
    const common = picked && solve(all, picked);
    const nearby = common && solve(premises, nudged(common));
    if (isTelling(nearby) && holdsAt(conclusion, nearby, tolerance)) return true;
  }
  return false;
}

/** Distinct solutions, as far as a few starting points find them. */
export function solutionsOf(
  equations: readonly Equation[],
  names = namesIn(equations),
  starts = STARTS,
): RealPoint[] {
  const solutions = new Map<string, RealPoint>();
  for (let trial = 0; trial < starts; trial++) {
    const solution = solve(equations, startingPoint(names, trial));
    if (solution)
      solutions.set(
        names.map((name) => (solution[name] ?? 0).toFixed(3).replace('-0.000', '0.000')).join(),
        solution,
      );
  }
  return [...solutions.values()];
}

/** Newton's method with the shortest step that meets all equations, halved until the gaps shrink. */
export function solve(equations: readonly Equation[], start: RealPoint): RealPoint | null {
  const names = namesIn(equations);
  let point = start;
  for (let iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
    const current = point;
    const rows = equations.map((equation) => linearise(equation, names, current));
    const distance = (at: RealPoint): number =>
      equations.reduce(
        (sum, equation, index) => sum + (gapAt(equation, at) / (rows[index]?.norm ?? 1)) ** 2,
        0,
      );
    const remaining = distance(current);
    const size = Math.max(1, ...names.map((name) => Math.abs(current[name] ?? 0)));
    if (!Number.isFinite(remaining) || size > FARTHEST) return null;
    if (Math.sqrt(remaining) <= SOLVED * size) break;
    const step = shortestStep(rows);
    for (const share of [1, 0.5, 0.2, 0.03]) {
      const next = { ...current };
      names.forEach((name, index) => (next[name] = (current[name] ?? 0) - share * (step[index] ?? 0)));
      if (distance(next) < remaining * 0.98) {
        point = next;
        break;
      }
    }
    if (point === current) break;
  }
  const found = point;
  return equations.every((equation) => holdsAt(equation, found, 1e-8)) ? found : null;
}

interface Row {
  /** The gradient and the gap, both divided by the gradient's length. */
  readonly slopes: readonly number[];
  readonly gap: number;
  readonly norm: number;
}

function linearise(equation: Equation, names: readonly string[], point: RealPoint): Row {
  const gap = gapAt(equation, point);
  const nudged = { ...point };
  const slopes = names.map((name) => {
    if (!equation.variables.includes(name)) return 0;
    const value = point[name] ?? 0;
    const nudge = 1e-7 * Math.max(Math.abs(value), 0.01);
    nudged[name] = value + nudge;
    const slope = (gapAt(equation, nudged) - gap) / nudge;
    nudged[name] = value;
    return slope;
  });
  const norm = Math.hypot(...slopes) || 1;
  return { slopes: slopes.map((slope) => slope / norm), gap: gap / norm, norm };
}

/** Gram–Schmidt on the gradients. An equation that only repeats the others adds no direction. */
function shortestStep(rows: readonly Row[]): number[] {
  const dot = (a: readonly number[], b: readonly number[]): number =>
    a.reduce((sum, value, index) => sum + value * (b[index] ?? 0), 0);
  const directions: number[][] = [];
  let step = rows[0]?.slopes.map(() => 0) ?? [];
  for (const { slopes, gap } of rows) {
    const rest = directions.reduce(
      (vector, direction) => {
        const overlap = dot(vector, direction);
        return vector.map((value, index) => value - overlap * (direction[index] ?? 0));
      },
      [...slopes],
    );
    const length = Math.hypot(...rest);
    if (!(length > 1e-5)) continue;
    const direction = rest.map((value) => value / length);
    const distance = (gap - dot(slopes, step)) / length;
    step = step.map((value, index) => value + distance * (direction[index] ?? 0));
    directions.push(direction);
  }
  return step;
}

function namesIn(equations: readonly Equation[]): string[] {
  return [...new Set(equations.flatMap((equation) => equation.variables))];
}
