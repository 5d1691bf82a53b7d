import type { Scope } from '../../maths/compute/evaluate';
import { compareAtPoints, type Trial } from '../../maths/compute/identity';
import {
  childrenOf,
  hasCall,
  hasOperation,
  hasPart,
  isConstant,
  variablesOf,
  type Expression,
} from '../../maths/expression';
import { equationsOf, type Equation } from '../../maths/solve/equation';
import type { Claim } from '../subject/claims';
import { linksOf, type Link } from '../subject/links';
import { shared, type Subject } from '../subject/subject';
import { functionsOf, givensOf, NO_FUNCTIONS } from '../subject/definitions';
import { withUnknowns } from './unknowns';

/** An equality with variables that the problem or a step states. */
export interface Fact {
  readonly link: Link;
  /** What it equates, with undefined calls as unknowns. For the `= c` of `a = b = c`, this may be `a` and `c`. */
  readonly sides: readonly [Expression, Expression];
  /** The functions that its sides may call. */
  readonly scope: Scope;
  readonly isIdentity: boolean;
  /** Both sides at sample points; they all agree in an identity. */
  readonly trials: readonly Trial[];
  /** Empty for an identity, and where it cannot be solved; two for `±`. */
  readonly equations: readonly Equation[];
}

const MAY_NOT_COMMUTE = /abelian|commutativ|quaternion/i;
/** In a program `=` assigns, so one line says nothing about the next. */
const SETS_PROGRAM =
  /```|\bdef \w+\(|\b(?:while|for) [^\n.]{1,40}:\s+\w+ [-+*]?= |\bprint(?:f|ln)?\(|\+\+[;)]/;

export const allowsAlgebra = shared(({ problem }) =>
  [MAY_NOT_COMMUTE, SETS_PROGRAM].every((words) => !words.test(problem?.text ?? '')),
);

/** Whether it equates the first side of its claim with another. */
export function opensClaim({ link, sides }: Fact): boolean {
  return sides[0].span === link.claim.sides[0]?.span;
}

/** In order, those of the problem first. */
export const factsOf = shared((subject): Fact[] => {
  const facts: Fact[] = [];
  if (!allowsAlgebra(subject)) return facts;
  for (const link of [...linksOf(givensOf(subject)), ...subject.links]) {
    const { left, right, relation, claim, kind } = link;
    if ((relation !== '=' && relation !== '≈') || kind === 'restated' || isUpdate(claim)) continue;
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
    facts.push(factOf(link, subject, isResult ? head : left));
  }
  return facts;
});

/** Equations are solved over the reals, where an absolute value says much more than a modulus does. */
const isComplex = shared(({ problem }) => /complex|\bz\b.*\bi\b/.test(problem?.text.slice(0, 2000) ?? ''));

export function factOf(link: Link, subject: Subject, first = link.left): Fact {
  const functions = functionsOf(subject);
  const scope =
    functions !== NO_FUNCTIONS && (hasCall(first) || hasCall(link.right)) ? functions : NO_FUNCTIONS;
  const { sides, trials, isIdentity, equations } = subject.memo.derive(
    equate,
    link.right,
    first,
    scope,
    isComplex(subject),
  );
  return { link, sides, scope, isIdentity, trials, equations };
}

/** `n = n + 1 = 4` gives n a new value. */
function isUpdate({ sides: [head, change], relations }: Claim): boolean {
  return (
    relations.length > 1 &&
    head?.kind === 'variable' &&
    change !== undefined &&
    variablesOf(change).includes(head.name)
  );
}

function equate(
  writtenRight: Expression,
  writtenLeft: Expression,
  scope: Scope,
  hasModuli: boolean,
): Omit<Fact, 'link' | 'scope'> {
  const [left, right] = [withUnknowns(writtenLeft, scope), withUnknowns(writtenRight, scope)];
  const sides = [left, right] as const;
  const isMisread =
    mixesNames(left, right) ||
    (left.kind === 'product' && sides.every(hasDifferential)) ||
    // A lone π is a profit or a policy.
    (left.kind === 'operation' && left.name === 'pi') ||
    sides.some((side) => hasDerivative(side) || (hasModuli && hasOperation(side, 'abs')));
  // Three failures rule an identity out. Only a rewriting is looked into further.
  const mostFailures = sides.some((side) => side.kind === 'variable' || isConstant(side)) ? 3 : undefined;
  const trials = isMisread ? [] : compareAtPoints(left, right, scope, mostFailures);
  const isIdentity = showIdentity(trials);
  const equations = trials.length === 0 || isIdentity ? [] : equationsOf(left, right, scope);
  return { sides, isIdentity, trials, equations };
}

/** Beside `B` or `R`, `BR` may be their product and not a segment; `e` may be Euler's or a variable; `2 m` may be no length. */
function mixesNames(left: Expression, right: Expression): boolean {
  const names = variablesOf(left).concat(variablesOf(right));
  if (names.includes('e') && [left, right].some((side) => hasOperation(side, 'exp', 'ln'))) return true;
  const isVariable = (part: Expression): boolean => part.kind === 'quantity' && names.includes(part.unit);
  if (hasPart(left, isVariable) || hasPart(right, isVariable)) return true;
  return names.some(
    (name) =>
      /^[A-Z]{2,}$/.test(name) &&
      names.some((letter) => letter !== name && letter.length === 1 && name.includes(letter)),
  );
}

/** `dy/dx` is no quotient. */
function hasDerivative(side: Expression): boolean {
  return hasPart(
    side,
    (part) => part.kind === 'operation' && part.name === 'fraction' && part.operands.every(opensWithD),
  );
}

/** Nor is `dp` or `d^3p` a product. */
function hasDifferential(side: Expression): boolean {
  return hasPart(
    side,
    (part) =>
      part.kind === 'product' &&
      part.factors.some(
        ({ operator, operand }, at) =>
          at > 0 &&
          operator === 'beside' &&
          operand.kind === 'variable' &&
          opensWithD(part.factors[at - 1]?.operand ?? operand),
      ),
  );
}

function opensWithD(part: Expression): boolean {
  let first = part;
  for (let inner: Expression | undefined = part; inner; inner = childrenOf(inner)[0]) first = inner;
  return first.kind === 'variable' && first.name === 'd' && !hasPart(part, ({ kind }) => kind === 'sum');
}

/** Roots and absolute values may agree on only part of the domain, which a trace is entitled to assume. */
export function showIdentity(trials: readonly Trial[]): boolean {
  const agreeing = trials.filter((trial) => trial.agrees).length;
  return agreeing > 0 && agreeing >= Math.min(3, trials.length);
}
