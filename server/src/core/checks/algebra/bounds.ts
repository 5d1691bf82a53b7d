import { equationsOf, gapAt, holdsAt, type Equation, type RealPoint } from '../../maths/solve/equation';
import { solutionsOf } from '../../maths/solve/system';
import { orderings } from '../numeric/orderings';
import type { Claim } from '../subject/claims';
import { linksWithin, type Link } from '../subject/links';

/** A claim that only bounds one unknown, such as `2 < x + 1 ≤ 7`. */
export interface Bounds {
  readonly claim: Claim;
  readonly name: string;
  readonly parts: readonly { readonly link: Link; readonly equation: Equation }[];
}

export function boundsOf(claim: Claim): Bounds | null {
  if (
    claim.isPartial ||
    claim.relations.length === 0 ||
    !claim.relations.every((relation) => relation !== '≠' && orderings[relation])
  )
    return null;
  const parts = linksWithin(claim).flatMap((link) =>
    claim.memo.derive(equationsOf, link.left, link.right).map((equation) => ({ link, equation })),
  );
  const [name, ...others] = new Set(parts.flatMap(({ equation }) => equation.variables));
  return name &&
    !parts.some(({ equation }) => equation.needsConvention) &&
    others.length === 0 &&
    parts.length === claim.relations.length
    ? { claim, name, parts }
    : null;
}

/** Null where a side has no value. */
export function admits({ parts }: Bounds, point: RealPoint): boolean | null {
  const orders = parts.map(({ equation }) =>
    holdsAt(equation, point, 1e-9) ? 0 : Math.sign(gapAt(equation, point)),
  );
  return orders.some(Number.isNaN)
    ? null
    : parts.every(({ link }, index) => orderings[link.relation]?.includes(orders[index] ?? NaN));
}

/** The whole numbers at which two bounds could differ. Only those count, since the unknown is often a count. */
export function pointsNear(a: Bounds, b: Bounds): RealPoint[] {
  const edges = [...a.parts, ...b.parts]
    .flatMap(({ equation }) => solutionsOf(equation))
    .map((point) => Math.round(point[a.name] ?? 0));
  const values = new Set(edges.flatMap((edge) => [edge, edge + 1, edge - 1, edge + 2, edge - 2, 1]));
  return [...values].map((value) => ({ [a.name]: value }));
}
