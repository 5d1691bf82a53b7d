import { sameValue, toReal, type Value } from '../../maths/compute/value';
import type { Relation } from '../../maths/read/statements';

/** The signs of left minus right that each relation allows. */
export const orderings: Partial<Record<Relation, readonly number[]>> = {
  '<': [-1],
  '≤': [-1, 0],
  '>': [1],
  '≥': [0, 1],
  '≠': [-1, 1],
};

/** The sign of `a - b`. */
export function orderOf(a: Value, b: Value): number {
  return sameValue(a, b) ? 0 : Math.sign(toReal(a) - toReal(b));
}
