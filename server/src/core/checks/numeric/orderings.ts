import type { Relation } from '../../maths/read/statements';

/** The signs of left minus right that each relation allows. */
export const orderings: Partial<Record<Relation, readonly number[]>> = {
  '<': [-1],
  '≤': [-1, 0],
  '>': [1],
  '≥': [0, 1],
  '≠': [-1, 1],
};
