import { possibleValues, type Scope } from '../compute/evaluate';
import { trigonometricNames } from '../compute/functions';
import { samplePoint } from '../compute/identity';
import { hasOperation, literalsOf, partsOf, variablesOf, type Expression } from '../expression';
import { compile, hasTwoSigns, type RealFunction } from './compile';

export type RealPoint = Readonly<Record<string, number>>;

/** An equation over the reals, ready to be solved numerically. */
export interface Equation {
  /** Both take the values of `variables`. */
  readonly left: RealFunction;
  readonly right: RealFunction;
  readonly variables: readonly string[];
  /** How far apart, relatively, its sides may be where it holds. Wider if it writes rounded numbers. */
  readonly tolerance: number;
  /** Its angles, logarithms or percentages can be read in several ways, so it compares only with its like. */
  readonly needsConvention: boolean;
}

const SIZES = [1.7, 6.3, 0.37, 41, -2.9, 730, -23, 2.3];
const MOST_VARIABLES = 6;
const EXACT_TOLERANCE = 1e-7;
const ROUNDED_TOLERANCE = 5e-3;

/** Steps and jumps leave a numerical solver blind. */
const unsolvable = [
  'floor',
  'ceil',
  'mod',
  'gcd',
  'lcm',
  'factorial',
  'binomial',
  'permutations',
  'min',
  'max',
  'base',
];

/** One equation, or two for `±`. None if the notation is ambiguous or cannot be solved numerically. */
export function equationsOf(left: Expression, right: Expression, scope: Scope = {}): Equation[] {
  const sides = [left, right];
  const variables = [...new Set(sides.flatMap(variablesOf))].sort();
  if (variables.length === 0 || variables.length > MOST_VARIABLES) return [];
  const isDouble = sides.some(hasTwoSigns);
  const point = { ...scope, variables: samplePoint(variables, 1) };
  const isClear = (side: Expression): boolean => {
    const values = possibleValues(side, point);
    const limit =
      isDouble || hasOperation(side, 'degrees', 'percent', 'mixed') ? 2 : hasConvention(side) ? 3 : 1;
    return (
      values.length > 0 &&
      values.length <= limit &&
      !partsOf(side).some((part) => part.kind === 'list') &&
      (variablesOf(side).length === 0 || !hasOperation(side, ...unsolvable))
    );
  };
  if (!sides.every(isClear)) return [];
  const isRounded = sides.some((side) => literalsOf(side).some(({ decimals }) => decimals > 0));
  return (isDouble ? [false, true] : [false]).map((isLowerSign) => ({
    left: compile(left, variables, scope, isLowerSign),
    right: compile(right, variables, scope, isLowerSign),
    variables,
    needsConvention: sides.some((side) => hasConvention(side) || hasOperation(side, 'percent')),
    tolerance: isRounded ? ROUNDED_TOLERANCE : EXACT_TOLERANCE,
  }));
}

function hasConvention(side: Expression): boolean {
  return partsOf(side).some(
    (part) =>
      part.kind === 'operation' &&
      variablesOf(part).length > 0 &&
      (trigonometricNames.has(part.name) ||
        part.name.startsWith('arc') ||
        (part.name === 'log' && part.operands.length === 1)),
  );
}

export function gapAt({ left, right, variables }: Equation, point: RealPoint): number {
  const values = variables.map((name) => point[name] ?? NaN);
  return left(values) - right(values);
}

/** The size of the terms that must cancel, against which a gap is small or large. */
function scaleAt({ left, right, variables }: Equation, point: RealPoint): number {
  const values = variables.map((name) => point[name] ?? NaN);
  const gap = left(values) - right(values);
  const sensitivity = values.reduce((sum, value, at) => {
    const moved = values.with(at, value * (1 + 1e-4));
    const change = Math.abs(left(moved) - right(moved) - gap) * 1e4;
    return sum + (Number.isFinite(change) ? change : 0);
  }, 0);
  return Math.max(Math.abs(left(values)), Math.abs(right(values)), sensitivity, 1e-3);
}

export function holdsAt(equation: Equation, point: RealPoint, tolerance = equation.tolerance): boolean {
  const gap = Math.abs(gapAt(equation, point));
  return Number.isFinite(gap) && gap <= tolerance * scaleAt(equation, point);
}

/** Irregular values, so that nothing holds at them by chance. Each trial has its own size and signs. */
export function startingPoint(names: readonly string[], trial: number): RealPoint {
  const size = SIZES[trial % SIZES.length] ?? 1;
  const flips = trial % SIZES.length === SIZES.length - 1;
  const point: Record<string, number> = {};
  for (const [index, name] of names.entries())
    point[name] = size * (1 + ((index * 0.618 + trial * 0.31) % 1)) * (flips && index % 2 ? -1 : 1);
  return point;
}

/** Whether one is the other with terms moved across and both sides scaled: the usual step, and cheap to see. */
export function isMultipleOf(a: Equation, b: Equation): boolean {
  const names = namesIn([a, b]);
  const ratios: number[] = [];
  for (const trial of [0, 1, 2, 3]) {
    const point = startingPoint(names, trial);
    const ratio = gapAt(a, point) / gapAt(b, point);
    if (!Number.isFinite(ratio)) continue;
    const first = ratios[0] ?? ratio;
    if (Math.abs(first) <= 1e-9 || Math.abs(ratio / first - 1) >= 1e-9) return false;
    ratios.push(ratio);
  }
  return ratios.length >= 3;
}

export function namesIn(equations: readonly Equation[]): string[] {
  const names: string[] = [];
  for (const { variables } of equations)
    for (const name of variables) if (!names.includes(name)) names.push(name);
  return names;
}
