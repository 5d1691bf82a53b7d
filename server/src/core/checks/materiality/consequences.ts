// The cause is not its consequences: after a wrong 12^7 ≡ 208, "12^8 ≡ 12 × 208" is false with no slip of its own.
import { withoutModulus } from '../../maths/compute/modular';
import { isPlainNumber, literalsOf, type Literal } from '../../maths/expression';
import type { Link } from '../subject/links';
import { isTelling, NEARBY_STEPS } from './flow';

/** A smaller number is too often there for a reason of its own. */
const SMALLEST_FOLLOWED = 13;

interface Source {
  /** The step of the slip that it all goes back to. */
  readonly cause: number;
  /** The step and the calculation that gave this number. */
  readonly step: number;
  readonly working: string;
}

/** The wrong results of a trace, taken in reading order. */
export class WrongResults {
  private readonly sources = new Map<number, Source>();

  /** The step of the slip whose result makes a link false, as it stands on the right and has no source on the left. */
  causeOf(link: Link): number | null {
    const { left, right, claim } = link;
    for (const literal of isPlainNumber(left) ? [] : newIn(link, literalsOf(withoutModulus(right).bare))) {
      const source = this.sources.get(literal.value.valueOf());
      const isNear = source && !isPlainNumber(right) && claim.step - source.step <= NEARBY_STEPS;
      // To make the same slip again is to slip again.
      if (source && source.working !== workingOf(link) && (isNear || isTelling(literal))) return source.cause;
    }
    return null;
  }

  add(link: Link, cause: number): void {
    const { right, claim } = link;
    const results = claim.sides
      .slice(claim.sides.indexOf(right))
      .flatMap((side) => literalsOf(withoutModulus(side).bare));
    for (const { value } of newIn(link, results))
      if (value.gte(SMALLEST_FOLLOWED) || value.d > 1n)
        this.sources.set(value.valueOf(), { cause, step: claim.step, working: workingOf(link) });
  }
}

function newIn({ left }: Link, literals: readonly Literal[]): Literal[] {
  const operands = literalsOf(left);
  return literals.filter(({ value }) => !operands.some((operand) => operand.value.equals(value)));
}

/** Its numbers, since a reply may typeset what the thinking wrote plainly. */
function workingOf({ left }: Link): string {
  return literalsOf(left)
    .map(({ value }) => value.toString())
    .join();
}
