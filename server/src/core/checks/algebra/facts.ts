import { compareAtPoints, type Trial } from '../../maths/compute/identity';
import {
  childrenOf,
  hasOperation,
  isConstant,
  partsOf,
  variablesOf,
  type Expression,
} from '../../maths/expression';
import { equationsOf, type Equation } from '../../maths/solve/equation';
import { linksOf, type Link } from '../links';
import { shared } from '../subject';
import { functionsOf, givensOf } from './definitions';

/** An equality with variables that the problem or a step states. */
export interface Fact {
  readonly link: Link;
  /** What it equates. For the `= c` of `a = b = c`, this may be `a` and `c`. */
  readonly sides: readonly [Expression, Expression];
  /** Both sides at sample points; they all agree in an identity. */
  readonly trials: readonly Trial[];
  /** Empty for an identity, and where it cannot be solved; two for `±`. */
  readonly equations: readonly Equation[];
}

const MAY_NOT_COMMUTE = /abelian|commutativ|quaternion/i;

/** In order, those of the problem first. */
export const factsOf = shared((subject): Fact[] => {
  const scope = functionsOf(subject);
  // Equations are solved over the reals, where an absolute value says much more than a modulus does.
  const isComplex = /complex|\bz\b.*\bi\b/.test(subject.problem?.text.slice(0, 2000) ?? '');
  const facts: Fact[] = [];
  if (MAY_NOT_COMMUTE.test(subject.problem?.text ?? '')) return facts;
  for (const link of [...linksOf(givensOf(subject)), ...subject.links]) {
    const { left, right, relation, claim, kind } = link;
    if ((relation !== '=' && relation !== '≈') || kind === 'restated') continue;
    const [head] = claim.sides;
    const isResult = isConstant(left) && isConstant(right);
    // The end of `x = 12/4 = 3` is a fact about x.
    if (
      isResult &&
      (!head ||
        isConstant(head) ||
        right !== claim.sides.at(-1) ||
        claim.relations.some((other) => other !== '=' && other !== '≈'))
    )
      continue;
    const sides = [isResult && head ? head : left, right] as const;
    const trials =
      mixesNames(sides) ||
      sides.some(hasDerivative) ||
      (isComplex && sides.some((side) => hasOperation(side, 'abs')))
        ? []
        : compareAtPoints(...sides, scope);
    facts.push({
      link,
      sides,
      trials,
      equations: trials.length === 0 || isIdentity({ trials }) ? [] : equationsOf(...sides, scope),
    });
  }
  return facts;
});

/** Beside `B` or `R`, `BR` may be their product and not a segment; `e` may be Euler's or a variable. */
function mixesNames(sides: readonly Expression[]): boolean {
  const names = sides.flatMap(variablesOf);
  if (names.includes('e') && sides.some((side) => hasOperation(side, 'exp', 'ln'))) return true;
  return names.some(
    (name) =>
      /^[A-Z]{2,}$/.test(name) &&
      names.some((letter) => letter !== name && letter.length === 1 && name.includes(letter)),
  );
}

/** `dy/dx` is no quotient. */
function hasDerivative(side: Expression): boolean {
  const opensWithD = (part: Expression): boolean => {
    const first = partsOf(part).find((inner) => childrenOf(inner).length === 0);
    return (
      first?.kind === 'variable' && first.name === 'd' && !partsOf(part).some(({ kind }) => kind === 'sum')
    );
  };
  return partsOf(side).some(
    (part) => part.kind === 'operation' && part.name === 'fraction' && part.operands.every(opensWithD),
  );
}

/** Roots and absolute values may agree on only part of the domain, which a trace is entitled to assume. */
export function isIdentity({ trials }: Pick<Fact, 'trials'>): boolean {
  const agreeing = trials.filter((trial) => trial.agrees).length;
  return agreeing > 0 && agreeing >= Math.min(3, trials.length);
}
