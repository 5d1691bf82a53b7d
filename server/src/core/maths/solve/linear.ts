import Fraction from 'fraction.js';
import { subtract } from '../compute/arithmetic';
import { evaluate, type Scope } from '../compute/evaluate';
import type { Expression } from '../expression';

/** The exact solution of an equation that is linear in one unknown; null for any other equation. */
export function solveLinear(
  left: Expression,
  right: Expression,
  unknown: string,
  scope: Scope = {},
): Fraction | null {
  const gapAt = (value: Fraction): Fraction | null => {
    const inner = { ...scope, variables: new Map([...(scope.variables ?? []), [unknown, value]]) };
    const gap = subtract(evaluate(left, inner), evaluate(right, inner));
    return gap instanceof Fraction ? gap : null;
  };
  const [first, second, far] = [1, 2, 97].map((value) => gapAt(new Fraction(value)));
  const slope = first && second?.sub(first);
  if (!first || !slope || slope.n === 0n || !far?.equals(first.add(slope.mul(96)))) return null;
  const root = new Fraction(1).sub(first.div(slope));
  return gapAt(root)?.n === 0n ? root : null;
}
