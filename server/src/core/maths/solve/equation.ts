import { possibleValues, type Scope } from '../compute/evaluate';
import { trigonometricNames } from '../compute/functions';
import { samplePoint } from '../compute/identity';
import { hasOperation, hasPart, variablesOf, type Expression } from '../expression';
import { compile, hasTwoSigns, type RealFunction } from './compile';

export type RealPoint = Readonly<Record<string, number>>;

/** An equation over the reals, ready to be solved numerically. */
export interface Equation {
  /** Both take the values of `variables`. */
  readonly left: RealFunction;
  readonly right: RealFunction;
  readonly variables: readonly string[];
  /** Left minus right at the first few starting points. */
  readonly startingGaps: readonly number[];
  /** Set by `solutionsOf`, since each step of a derivation asks for those of the equations before it. */
  solutions: readonly RealPoint[] | null;
  /** Set by `LinearSystem`, likewise. */
  coefficients: readonly number[] | null;
  /** It writes decimals, which may be rounded. */
  readonly isRounded: boolean;
  /** How far apart, relatively, its sides may be where it holds. */
  readonly tolerance: number;
  /** Its angles, logarithms or percentages can be read in several ways, so it compares only with its like. */
  readonly needsConvention: boolean;
}

const SIZES = [1.7, 6.3, 0.37, 41, -2.9, 730, -23, 2.3];
const TRIALS = [0, 1, 2, 3];
const LEAST_SCALE = 1e-3;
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
  const variables = [...new Set(variablesOf(left).concat(variablesOf(right)))].sort();
  if (variables.length === 0 || variables.length > MOST_VARIABLES) return [];
  const isDouble = sides.some(hasTwoSigns);
  const point = {
    variables: samplePoint(variables, 1),
    functions: scope.functions,
    replacements: scope.replacements,
  };
  const isClear = (side: Expression): boolean => {
    const { length } = possibleValues(side, point);
    return (
      (length === 1 || (length > 1 && length <= mostMeanings(side, isDouble))) &&
      !hasPart(side, (part) => part.kind === 'list') &&
      (!hasOperation(side, ...unsolvable) || variablesOf(side).length === 0)
    );
  };
  if (!sides.every(isClear)) return [];
  const isRounded = sides.some((side) =>
    hasPart(side, (part) => part.kind === 'literal' && part.decimals > 0),
  );
  const needsConvention = sides.some((side) => hasConvention(side) || hasOperation(side, 'percent'));
  const tolerance = isRounded ? ROUNDED_TOLERANCE : EXACT_TOLERANCE;
  return (isDouble ? [false, true] : [false]).map((isLowerSign) => {
    const leftAt = compile(left, variables, scope, isLowerSign);
    const rightAt = compile(right, variables, scope, isLowerSign);
    const startingGaps = TRIALS.map((trial) => {
      const values = variables.map((_, slot) => startingValue(slot, trial));
      return leftAt(values) - rightAt(values);
    });
    return {
      left: leftAt,
      right: rightAt,
      variables,
      startingGaps,
      solutions: null,
      coefficients: null,
      needsConvention,
      isRounded,
      tolerance,
    };
  });
}

function mostMeanings(side: Expression, isDouble: boolean): number {
  return isDouble || hasOperation(side, 'degrees', 'percent', 'mixed') ? 2 : hasConvention(side) ? 3 : 1;
}

function hasConvention(side: Expression): boolean {
  return hasPart(
    side,
    (part) =>
      part.kind === 'operation' &&
      (trigonometricNames.has(part.name) ||
        part.name.startsWith('arc') ||
        (part.name === 'log' && part.operands.length === 1)) &&
      variablesOf(part).length > 0,
  );
}

export function haveSameVariables({ variables: a }: Equation, { variables: b }: Equation): boolean {
  return a.length === b.length && a.every((name, slot) => name === b[slot]);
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
  return Math.max(Math.abs(left(values)), Math.abs(right(values)), sensitivity, LEAST_SCALE);
}

export function holdsAt(equation: Equation, point: RealPoint, tolerance = equation.tolerance): boolean {
  const gap = Math.abs(gapAt(equation, point));
  return (
    gap <= tolerance * LEAST_SCALE || (Number.isFinite(gap) && gap <= tolerance * scaleAt(equation, point))
  );
}

export function startingPoint(names: readonly string[], trial: number): RealPoint {
  const point: Record<string, number> = {};
  names.forEach((name, slot) => (point[name] = startingValue(slot, trial)));
  return point;
}

/** Irregular values, so that nothing holds at them by chance. Each trial has its own size and signs. */
function startingValue(slot: number, trial: number): number {
  const size = SIZES[trial % SIZES.length] ?? 1;
  const flips = trial % SIZES.length === SIZES.length - 1;
  return size * (1 + ((slot * 0.618 + trial * 0.31) % 1)) * (flips && slot % 2 ? -1 : 1);
}

/** Whether one is the other with terms moved across and both sides scaled: the usual step, and cheap to see. */
export function isMultipleOf(a: Equation, b: Equation): boolean {
  const names = haveSameVariables(a, b) ? null : namesIn([a, b]);
  let first = NaN;
  let agreeing = 0;
  for (const trial of TRIALS) {
    const values = names && b.variables.map((name) => startingValue(names.indexOf(name), trial));
    const gap = values ? b.left(values) - b.right(values) : (b.startingGaps[trial] ?? NaN);
    const ratio = (a.startingGaps[trial] ?? NaN) / gap;
    if (!Number.isFinite(ratio)) continue;
    if (agreeing++ === 0) first = ratio;
    if (Math.abs(first) <= 1e-9 || Math.abs(ratio / first - 1) >= 1e-9) return false;
  }
  return agreeing >= 3;
}

export function namesIn(equations: readonly Equation[]): string[] {
  const names: string[] = [];
  for (const { variables } of equations)
    for (const name of variables) if (!names.includes(name)) names.push(name);
  return names;
}
