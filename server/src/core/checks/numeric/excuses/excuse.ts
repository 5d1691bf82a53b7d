import { agreeWhenRounded, areEqual } from '../../../maths/compute/rounding';
import type { Expression } from '../../../maths/expression';
import type { Link } from '../../subject/links';
import type { Subject } from '../../subject/subject';

/** Whether an equality that is false as written is one particular way of writing something true. */
export type Excuse = (link: Link, subject: Subject) => boolean;

export function agree(a: Expression, b: Expression): boolean {
  return areEqual(a, b) === true || agreeWhenRounded(a, b, false);
}
