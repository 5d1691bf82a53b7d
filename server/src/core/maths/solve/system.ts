import { nearlyEqual } from '../compute/value';
import {
  gapAt,
  haveSameVariables,
  holdsAt,
  namesIn,
  startingPoint,
  type Equation,
  type RealPoint,
} from './equation';
import { isLinear, LinearSystem } from './linear-system';
import { solve } from './newton';

const STARTS = 8;
/** From about -300 to 300, closer together near 0. */
const GRID = Array.from({ length: 129 }, (_, at) => Math.sinh((at - 64.3) / 10));

/**
 * Whether one equation is a sound step from another: all solutions of one solve the other, as after
 * squaring, or after dropping a factor or a root. Null if too few real solutions can be found to tell.
 */
export function isSoundStep(from: Equation, to: Equation): boolean | null {
  const tolerance = Math.max(from.tolerance, to.tolerance, 1e-6);
  const names = namesIn([from, to]);
  // Of two equations of one degree, neither is a factor of the other, so one without solutions has lost them.
  const mayDropFactor = (): boolean =>
    from.needsConvention || !nearlyEqual(degreeOf(from), degreeOf(to), 0.02);
  let isKnown = true;
  for (const [solved, other] of [
    [to, from],
    [from, to],
  ] as const) {
    const found = haveSameVariables(from, to) ? solutionsOf(solved) : commonSolutions([solved], names);
    const solutions = found.filter((point) => Number.isFinite(gapAt(other, point)));
    if (solutions.length > 0 && solutions.every((point) => holdsAt(other, point, tolerance))) return true;
    isKnown &&= solutions.length > 0 || (solved === to && !mayDropFactor());
  }
  return isKnown ? false : null;
}

/** One more than the power by which its gap grows far out. */
function degreeOf({ left, right, variables }: Equation): number {
  const [near = NaN, far = NaN] = [1e4, 1e5].map((size) => {
    const values = variables.map((_, slot) => size * (1 + slot * 0.618));
    return Math.log10(Math.abs(left(values) - right(values)));
  });
  return 1 + far - near;
}

/** Whether the conclusion holds on a whole branch of the premises' common solutions. */
export function followsFrom(premises: readonly Equation[], conclusion: Equation): boolean {
  const all = [...premises, conclusion];
  const names = namesIn(all);
  if (
    all.every((equation) => !equation.isRounded && isLinear(equation)) &&
    !isSpannedBy(premises, conclusion, names)
  )
    return false;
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

/** For linear equations this rules out at once what the search would take dozens of rounds to give up on. */
function isSpannedBy(premises: readonly Equation[], conclusion: Equation, names: readonly string[]): boolean {
  const system = new LinearSystem(names);
  for (const premise of premises) {
    const standing = system.standingOf(premise);
    if (standing === 'contradicts') return false;
    if (standing === 'independent') system.add(premise);
  }
  return system.standingOf(conclusion) === 'follows';
}

/** Distinct solutions, as far as a few starting points find them. */
export function solutionsOf(equation: Equation): readonly RealPoint[] {
  if (equation.solutions) return equation.solutions;
  const found = commonSolutions([equation], equation.variables);
  return (equation.solutions = found.length > 0 ? found : rootsBetweenPoles(equation));
}

/** Newton's method runs away from a root that lies close to a pole, so it starts again wherever the sign changes. */
function rootsBetweenPoles(equation: Equation): RealPoint[] {
  const [name, another] = equation.variables;
  if (name === undefined || another !== undefined) return [];
  const gaps = GRID.map((value) => gapAt(equation, { [name]: value }));
  return GRID.flatMap((value, at): RealPoint[] => {
    const changesSign = (gaps[at] ?? NaN) * (gaps[at + 1] ?? NaN) < 0;
    const root = changesSign ? solve([equation], { [name]: (value + (GRID[at + 1] ?? NaN)) / 2 }) : null;
    return root ? [root] : [];
  });
}

export function isSolvable(equations: readonly Equation[]): boolean {
  const names = namesIn(equations);
  return [0, 1].some((trial) => solve(equations, startingPoint(names, trial)) !== null);
}

function commonSolutions(equations: readonly Equation[], names: readonly string[]): RealPoint[] {
  const solutions = new Map<string, RealPoint>();
  for (let trial = 0; trial < STARTS; trial++) {
    const solution = solve(equations, startingPoint(names, trial));
    if (solution)
      solutions.set(
        names.map((name) => (solution[name] ?? 0).toFixed(3).replace('-0.000', '0.000')).join(),
        solution,
      );
  }
  return [...solutions.values()];
}
