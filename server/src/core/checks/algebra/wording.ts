import Fraction from 'fraction.js';
import type { Scope } from '../../maths/compute/evaluate';
import type { Value } from '../../maths/compute/value';
import { printsExactly, printValue } from '../../maths/write/print';
import { gapAt, holdsAt, type Equation, type RealPoint } from '../../maths/solve/equation';
import { solveLinear } from '../../maths/solve/linear';
import { solutionsOf } from '../../maths/solve/system';
import { quote } from '../subject/claims';
import type { Fact } from './facts';

export function equationText({ link, sides: [left, right] }: Fact): string {
  return `${quote(left.span === link.left.span ? link.leftClaim : link.claim, left)} = ${quote(link.claim, right)}`;
}

/** "x = 2 and y = 3". */
export function pointText(point: Iterable<readonly [string, Value]>): string {
  const parts = Array.from(
    point,
    ([name, value]) => `${name} ${printsExactly(value) ? '=' : '≈'} ${printValue(value)}`,
  );
  return joined(parts);
}

/** "a, b and c". */
export function joined(parts: readonly string[]): string {
  return parts.length > 1 ? `${parts.slice(0, -1).join(', ')} and ${parts.slice(-1).join()}` : parts.join();
}

/** A numerical root as the simple fraction that it stands for, if there is one. */
export function tidy(root: number): Value {
  const fraction = new Fraction(root.toFixed(9)).simplify(1e-6);
  // Any number lies within a millionth of some such fraction.
  const isExact = Math.abs(fraction.valueOf() - root) < (fraction.d > 50n ? 1e-9 : 1e-6);
  return isExact && fraction.d <= 1000n && Math.abs(root) < 1e9 ? fraction : root;
}

/** A solution of the equation between two sides that fails another, in small whole numbers where that can be had. */
export function counterexample(
  failed: Equation,
  sides: Fact['sides'],
  [equation]: Fact['equations'],
  scope: Scope,
): [string, Value][] | null {
  if (!equation) return null;
  const fails = (point: RealPoint): boolean =>
    Number.isFinite(gapAt(failed, point)) && !holdsAt(failed, point);
  for (const unknown of equation.variables.toReversed()) {
    const others = equation.variables
      .filter((name) => name !== unknown)
      .map((name, index): [string, Fraction] => [name, new Fraction(index + 2)]);
    const root = solveLinear(...sides, unknown, { ...scope, variables: new Map(others) });
    const point =
      root && [...others, [unknown, root] as [string, Fraction]].sort(([a], [b]) => a.localeCompare(b));
    if (point && fails(Object.fromEntries(point.map(([name, value]) => [name, value.valueOf()]))))
      return point;
  }
  const found = solutionsOf(equation).find(fails);
  return found ? Object.entries(found).map(([name, value]) => [name, tidy(value)]) : null;
}

export function unsigned(text: string): string {
  return text.replace(/[-+−\s]/g, '');
}
