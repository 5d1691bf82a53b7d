import { equationsOf, type Equation } from '../../maths/solve/equation';
import { otherReadingOf } from '../readings';
import { followsDash } from '../readings/notation';
import { quote } from '../subject/claims';
import type { Link } from '../subject/links';
import type { Subject } from '../subject/subject';
import type { Fact } from './facts';
import { withUnknowns } from './unknowns';

/** Whether an equation passes under another ordinary reading, as with the dash before it for a minus sign. */
export function passesAsMeant(
  { link, sides, scope }: Fact,
  subject: Subject,
  passes: (equation: Equation) => boolean,
): boolean {
  const [head = link.left] = link.claim.sides;
  // The end of `x = 12/4 = 3` is an equation with the chain's head.
  const written = sides[0].span === head.span ? { ...link, left: head, leftClaim: link.claim } : link;
  if (!isOpenToReading(written)) return false;
  const reading = otherReadingOf(written, subject, ({ left, right }) =>
    equationsOf(withUnknowns(left, scope), withUnknowns(right, scope), scope).some(passes),
  );
  return reading !== null;
}

/** Among the many ways to bracket a power one would pass by chance, and `2t^2` for `(2t)^2` is a slip. */
export function isOpenToReading(link: Link): boolean {
  const text = quote(link.claim);
  return followsDash(link) || link.kind === 'continued' || (text.includes('/') && !text.includes('^'));
}
