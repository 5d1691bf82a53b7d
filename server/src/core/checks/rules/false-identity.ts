import { evaluate, type Scope } from '../../maths/compute/evaluate';
import { compareAtPoints, type Point } from '../../maths/compute/identity';
import { partialResultsOf } from '../../maths/compute/partials';
import { agreeWhenRounded } from '../../maths/compute/rounding';
import { nearlyEqual, toReal } from '../../maths/compute/value';
import {
  hasCall,
  hasOperation,
  isConstant,
  literalsOf,
  partsOf,
  variablesOf,
  type Expression,
} from '../../maths/expression';
import { valueText } from '../../maths/write/print';
import type { RealPoint } from '../../maths/solve/equation';
import { isSoundStep, solutionsOf } from '../../maths/solve/system';
import { isBinding } from '../algebra/derivations';
import { factsOf, showIdentity, type Fact } from '../algebra/facts';
import { repairCoefficient } from '../algebra/repair';
import { isSupported, premisesOf, restatesOne } from '../algebra/support';
import { equationText, pointText } from '../algebra/wording';
import type { Check, Rule } from '../report/check';
import { quote } from '../subject/claims';
import { isOfWhole } from '../subject/rewritings';
import { findingAt, resultOf, signalAt, type Verdict } from '../report/report';
import type { Subject } from '../subject/subject';

const rule: Rule = {
  id: 'false-identity',
  severity: 'error',
  summary:
    'An expansion, factorisation or simplification changes the value of the expression. A counterexample proves it.',
  example: { problem: 'Expand (x + 3)^2.', steps: ['Expanding, (x + 3)^2 = x^2 + 6x + 6.'] },
};

export const falseIdentity: Check = {
  rule,
  run: (subject) => resultOf(factsOf(subject).map((fact, index) => examine(fact, index, subject))),
};

const announcesIdentity =
  /expand|factor(?:s|ed|ing|i[sz]\w+)?\b|simplif|rewrit|distribut|identity|(?:written|expressed) as|combin|cancel/i;
const announcesEquation = /both sides|equation|solv|\bset|equat|substitut|plug/i;
const setsCondition = /\bset\w* [^.]*equal|equating|\bgiven that\W*$/i;
const asksForRewriting = /^(?:expand|factor(?:i[sz]e)?)\b[^=]{0,200}$/i;
const LOOKAHEAD = 4;

function examine(fact: Fact, index: number, subject: Subject): Verdict {
  const { link, sides, scope, trials, equations } = fact;
  const { memo } = subject;
  const { left, right, claim } = link;
  if (
    claim.step < 0 ||
    link.relation !== '=' ||
    sides.some((side) => isConstant(side) || side.kind === 'variable')
  )
    return null;
  if (fact.isIdentity)
    return left.kind === 'call'
      ? null
      : signalAt(link, 'verified-algebra', `${equationText(fact)} holds for every value.`);
  const failure = trials.find((trial) => !trial.agrees);
  const [leftNames, rightNames] = [variablesOf(left), variablesOf(right)];
  if (
    !failure ||
    trials.length < 3 ||
    hasOperation(right, 'mod') ||
    !rightNames.every((name) => leftNames.includes(name))
  )
    return null;

  if (memo.derive(agreeAt, failure.point, left, right, scope)) return null;
  const edit = memo.derive(repairCoefficient, sides, literalsOf(right), claim.text, scope);
  const lead = claim.lead.slice(-120);
  const isInChain =
    link.kind === 'continued' || left !== claim.sides[0] || claim.label !== null || claim.continues;
  // `a = b = 0` may set two expressions to one value.
  const isOpening = claim.sides.length > 2 && !claim.sides.some(isConstant);
  const isAnnounced =
    claim.isVerbal ||
    asksForRewriting.test(subject.problem?.text ?? '') ||
    (announcesIdentity.test(lead) && (edit !== null || !announcesEquation.test(lead)));
  const isRewrite =
    isInChain ||
    looksFactorised(sides, scope) ||
    neverHolds(fact, scope) ||
    isAnnounced ||
    isOpening ||
    edit !== null ||
    link.kind === 'rewritten' ||
    hasCall(left);
  const isRedefinition =
    left.kind === 'call' && left.operands.every((operand) => operand.kind === 'variable');
  if (!isRewrite || isRedefinition || (!isInChain && setsCondition.test(lead))) return null;
  // An equation that is stated, derived or solved need not hold for every value.
  const facts = factsOf(subject);
  // Putting a value in would have removed its variable.
  const keepsNames = isInChain && leftNames.length === rightNames.length;
  const premises = premisesOf(facts, index).filter((premise) => !(keepsNames && isBinding(premise)));
  const [equation] = equations;
  // `3x = 4x` would only say that x is 0, which no chain of rewriting means.
  const isScaling =
    isInChain &&
    trials.every((trial) =>
      nearlyEqual(toReal(trial.left) / toReal(trial.right), toReal(failure.left) / toReal(failure.right)),
    );
  if (equation && !isScaling && (restatesOne(equation, premises) || isSupported(equation, premises, memo)))
    return null;
  const isSolved = facts.slice(index + 1, index + 1 + LOOKAHEAD).some((later) => {
    const [next] = later.equations;
    return (
      later.link.claim !== claim &&
      equation &&
      next?.variables.join() === equation.variables.join() &&
      memo.derive(isSoundStep, equation, next)
    );
  });

  const [leftText, rightText] = [quote(link.leftClaim, left), quote(claim, right)];
  const message = `${leftText} is not ${rightText}: at ${pointText(failure.point)} they are ${valueText(failure.left)} and ${valueText(failure.right)}.`;
  // A variable that vanishes may have been given a value in words. Without a solver, nothing was ruled out.
  const isCertain =
    leftNames.length === rightNames.length &&
    (isScaling || link.kind === 'continued' || !isSolved) &&
    (equation !== undefined || isInChain || edit !== null);
  const isProof =
    isCertain &&
    !mayBeConstrained(fact, facts.slice(Math.max(0, index - 30), index)) &&
    (link.kind !== 'rewritten' || ((edit !== null || isOfWhole(claim)) && !takesPart(sides, scope)));
  return isProof
    ? findingAt(link, rule, message, `Work ${leftText} out again, term by term.`, edit ? [edit] : [])
    : signalAt(link, 'doubtful-identity', message);
}

function agreeAt(variables: Point, left: Expression, right: Expression, { functions }: Scope): boolean {
  return agreeWhenRounded(left, right, false, { variables, functions });
}

/** Roots of unity, the angles of a triangle and equations that we cannot solve all restrict their variables. */
function mayBeConstrained({ sides, equations }: Fact, earlier: readonly Fact[]): boolean {
  const names = variablesOf(sides[0]);
  if (names.some((name) => /^[ωζ]/.test(name))) return true;
  if (equations.some((equation) => !equation.needsConvention)) return false;
  const namesAnew = ({ sides: [name] }: Fact): boolean =>
    name.kind === 'variable' && !names.includes(name.name);
  const restricts = (fact: Fact): boolean =>
    !fact.isIdentity &&
    !namesAnew(fact) &&
    fact.sides.flatMap(variablesOf).some((name) => names.includes(name));
  return names.length > 1 || earlier.some(restricts);
}

/** A product of brackets beside a sum with the same leading terms reads as a factorisation, even unannounced. */
function looksFactorised(sides: readonly Expression[], scope: Scope): boolean {
  const brackets = (side: Expression): number =>
    partsOf(side).filter((part) => part.kind === 'sum' && part.terms.length > 1).length;
  const isProduct = (side: Expression): boolean => side.kind === 'product' && brackets(side) > 1;
  const isExpanded = (side: Expression): boolean =>
    side.kind === 'sum' && side.terms.length > 2 && brackets(side) === 1;
  return sides.some(isProduct) && sides.some(isExpanded) && growAlike(sides, scope);
}

/** Two sides that differ only in their small terms, and that no value makes equal, are not an equation to solve. */
function neverHolds({ sides, equations: [equation] }: Fact, scope: Scope): boolean {
  const isWorked = partsOf(sides[0]).length > partsOf(sides[1]).length;
  return isWorked && !!equation && growAlike(sides, scope) && solutionsOf(equation).every(isFarOut);
}

/** Sides that grow alike come as close as one likes, far out. */
function isFarOut(point: RealPoint): boolean {
  return Object.values(point).some((value) => Math.abs(value) > 1e4);
}

function growAlike(sides: readonly Expression[], scope: Scope): boolean {
  const variables = new Map(
    sides.flatMap(variablesOf).map((name) => [name, 1e6 * (name.codePointAt(0) ?? 1)]),
  );
  const [left = NaN, right = NaN] = sides.map((side) => toReal(evaluate(side, { ...scope, variables })));
  return nearlyEqual(left / right, 1, 1e-3);
}

/** Whether the new form is that of a part only, which the trace may be working out first. */
function takesPart([whole, form]: Fact['sides'], scope: Scope): boolean {
  return partialResultsOf(whole).some(
    (part) => !isConstant(part) && showIdentity(compareAtPoints(part, form, scope)),
  );
}
