import type { Scope } from '../../maths/compute/evaluate';
import { trigonometricNames } from '../../maths/compute/functions';
import { compareAtPoints, type Point, type Trial } from '../../maths/compute/identity';
import { agreeWhenRounded, areEqual } from '../../maths/compute/rounding';
import { nearlyEqual, toReal } from '../../maths/compute/value';
import {
  hasOperation,
  hasPart,
  isConstant,
  literalsOf,
  partsOf,
  variablesOf,
  type Expression,
} from '../../maths/expression';
import { isSoundStep, solutionsOf } from '../../maths/solve/system';
import { valueText } from '../../maths/write/print';
import { countWhile } from '../../text/sorted';
import { isBinding } from '../algebra/derivations';
import { allowsAlgebra, factOf, factsOf, type Fact } from '../algebra/facts';
import { insistsOnIdentity, isFarOut, isMeantAsIdentity, isOfLeftSide } from '../algebra/identities';
import { isOpenToReading } from '../algebra/meant';
import { repairCoefficient } from '../algebra/repair';
import { restatementsIn } from '../algebra/restatements';
import { isSupported, premisesOf, restatesOne } from '../algebra/support';
import { equationText, pointText } from '../algebra/wording';
import { otherReadingOf } from '../readings';
import type { Check, Rule } from '../report/check';
import { findingAt, resultOf, signalAt, type Verdict } from '../report/report';
import { quote } from '../subject/claims';
import type { Subject } from '../subject/subject';

const rule: Rule = {
  id: 'false-identity',
  title: 'Expands, factors or simplifies wrongly',
  severity: 'error',
  summary:
    'An expansion, factorisation or simplification changes the value of the expression. A counterexample proves it.',
  example: { problem: 'Expand (x + 3)^2.', steps: ['Expanding, (x + 3)^2 = x^2 + 6x + 6.'] },
};

export const falseIdentity: Check = {
  rule,
  run(subject) {
    const facts = factsOf(subject);
    const restated = (allowsAlgebra(subject) ? restatementsIn(subject.claims) : []).map((link) => {
      const index = countWhile(
        facts,
        ({ link: { claim } }) => claim.step < 0 || claim.index < link.claim.index,
      );
      return examine(factOf(link, subject), index, subject);
    });
    return resultOf([...facts.map((fact, index) => examine(fact, index, subject)), ...restated]);
  },
};

/** Letters after a measure are its unit, and no product of variables. */
const UNITS = /°[FCK]\b|\b[FC]°|\d (?:μ ?[mgsFLC]|[kcmn]m|kg|lbs?|ft|Btu|mol|atm|cal)\b/;
const LOOKAHEAD = 6;
const MOST_FACTS_SEARCHED = 200;

function examine(fact: Fact, index: number, subject: Subject): Verdict {
  const { link, sides, scope, trials, equations } = fact;
  const { memo } = subject;
  const { claim } = link;
  const [left, right] = sides;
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
  const failure = counterexampleIn(fact);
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
  const isInChain =
    link.kind === 'continued' || link.left !== claim.sides[0] || claim.label !== null || claim.continues;
  if (!isMeantAsIdentity(fact, factsOf(subject)[index - 1], subject, isInChain, edit !== null)) return null;
  // An equation that is stated, derived or solved need not hold for every value.
  const facts = factsOf(subject);
  // Putting a value in would have removed its variable.
  const keepsNames = leftNames.length === rightNames.length;
  const related = premisesOf(facts, index, fact);
  const premises = related.filter((premise) => !(isInChain && keepsNames && isBinding(premise)));
  const [equation] = equations;
  // `3x = 4x` would only say that x is 0, which no chain of rewriting means.
  const isScaling =
    isInChain &&
    trials.every((trial) =>
      nearlyEqual(toReal(trial.left) / toReal(trial.right), toReal(failure.left) / toReal(failure.right)),
    );
  if (equation && !isScaling && (restatesOne(equation, premises) || isSupported(equation, premises, memo)))
    return null;
  const isEmphatic = isInChain || insistsOnIdentity(fact);
  const isSolved = facts.slice(index + 1, index + 1 + LOOKAHEAD).some((later) => {
    const [next] = later.equations;
    return (
      later.link.claim !== claim &&
      // What goes on from a wrong rewriting agrees with it too, but gets no nearer to a value.
      (!isEmphatic || later.sides.some((side) => isConstant(side) || side.kind === 'variable')) &&
      equation &&
      next?.variables.join() === equation.variables.join() &&
      memo.derive(isSoundStep, equation, next) &&
      !solutionsOf(equation).every(isFarOut)
    );
  });

  const [leftText, rightText] = [quote(link.leftClaim, left), quote(claim, right)];
  const message = `${leftText} is not ${rightText}: at ${pointText(failure.point)} they are ${valueText(failure.left)} and ${valueText(failure.right)}.`;
  // A variable that vanishes may have been given a value in words. Without a solver, nothing was ruled out.
  const isCertain =
    (keepsNames || (isInChain && !isSolved && mayCancel(fact, subject))) &&
    (isScaling || link.kind === 'continued' || !isSolved) &&
    (equation !== undefined || isInChain || edit !== null);
  const isProof =
    isCertain &&
    !UNITS.test(`${leftText} ${rightText}`) &&
    !mayBeConstrained(fact, facts.slice(Math.max(0, index - 30), index), isInChain) &&
    (edit !== null || !areTermsOfSequence(leftNames, subject) || hasOperation(left, 'power', 'fraction')) &&
    isOfLeftSide(fact, edit !== null) &&
    !(
      isOpenToReading(link) &&
      otherReadingOf(link, subject, (meant) => agreeEverywhere(meant.left, meant.right, scope))
    );
  return isProof
    ? findingAt(link, rule, message, `Work ${leftText} out again, term by term.`, edit ? [edit] : [])
    : signalAt(link, 'doubtful-identity', message);
}

/** A point where a root is imaginary may lie outside the problem, and `|u - z| = u - z` holds on half of the plane. */
function counterexampleIn({ trials, sides, scope }: Fact): Trial | undefined {
  const failures = trials.filter((trial) => !trial.agrees);
  const isReal = ({ left, right }: Trial): boolean => !Number.isNaN(toReal(left) + toReal(right));
  const failure = failures.find(isReal) ?? (sides.some(hasImaginaryUnit) ? failures[0] : undefined);
  if (!failure || !sides.some((side) => hasOperation(side, 'abs', 'sqrt', 'max', 'min'))) return failure;
  const [names, values] = [[...failure.point.keys()], [...failure.point.values()].map(toReal)];
  const elsewhere = [
    values.toReversed(),
    ...[-0.01, -1.1, -97, 97].map((factor) => values.map((value) => value * factor)),
  ];
  const agrees = (other: readonly number[]): boolean =>
    areEqual(...sides, {
      ...scope,
      variables: new Map(names.map((name, at) => [name, other[at] ?? NaN])),
    }) === true;
  return elsewhere.some(agrees) ? undefined : failure;
}

function hasImaginaryUnit(side: Expression): boolean {
  return hasPart(side, (part) => part.kind === 'variable' && part.name === 'i');
}

/** Whether each variable that vanishes is written twice, and is in no other equation that could give its value. */
function mayCancel({ sides: [left, right], link }: Fact, subject: Subject): boolean {
  const kept = variablesOf(right);
  const written = partsOf(left).flatMap((part) =>
    part.kind === 'variable' && !kept.includes(part.name) ? part.name : [],
  );
  const isRelated = ({ link: other, sides, isIdentity }: Fact): boolean =>
    !isIdentity &&
    other.claim !== link.claim &&
    sides.flatMap(variablesOf).some((name) => written.includes(name));
  return (
    link.claim.sides[0]?.kind !== 'call' &&
    written.every((name) => written.indexOf(name) !== written.lastIndexOf(name)) &&
    literalsOf(right).every(({ decimals }) => decimals === 0) &&
    !/substitut|plug|\b(?:if|when|for|since|at|using)\b/i.test(link.claim.lead.slice(-120)) &&
    subject.problemMaths.unread === 0 &&
    !factsOf(subject).slice(0, MOST_FACTS_SEARCHED).some(isRelated)
  );
}

/** Whether they are numbered terms, such as `a_3` and `a_5`, which the problem's recurrence ties together. */
function areTermsOfSequence(names: readonly string[], { problem }: Subject): boolean {
  const letters = names.flatMap((name) => /^([a-z])_\d+$/i.exec(name)?.[1] ?? []);
  return letters.length > 1 && new RegExp(`${letters[0] ?? ''}_\\{[a-z] ?[-+]`).test(problem?.text ?? '');
}

function agreeEverywhere(left: Expression, right: Expression, scope: Scope): boolean {
  const trials = compareAtPoints(left, right, scope, 1);
  return trials.length >= 3 && trials.every(({ agrees }) => agrees);
}

function agreeAt(variables: Point, left: Expression, right: Expression, { functions }: Scope): boolean {
  return agreeWhenRounded(left, right, false, { variables, functions });
}

/** Roots of unity, the angles of a triangle and equations that we cannot solve all restrict their variables. */
function mayBeConstrained(
  { link, sides, equations }: Fact,
  earlier: readonly Fact[],
  isInChain: boolean,
): boolean {
  const names = variablesOf(sides[0]);
  const isComplexGiven = ({ link, sides: [name], equations: own }: Fact): boolean =>
    link.claim.step < 0 &&
    name.kind === 'variable' &&
    names.includes(name.name) &&
    own.every((each) => solutionsOf(each).length === 0);
  if (names.some((name) => /^[ωζ]/.test(name)) || (!isInChain && earlier.some(isComplexGiven))) return true;
  if (equations.some((equation) => !equation.needsConvention)) return false;
  const namesAnew = ({ sides: [name] }: Fact): boolean =>
    name.kind === 'variable' && !names.includes(name.name);
  const restricts = (fact: Fact): boolean =>
    !fact.isIdentity &&
    fact.link.claim !== link.claim &&
    !namesAnew(fact) &&
    fact.sides.flatMap(variablesOf).some((name) => names.includes(name));
  const hasAngles = sides.some((side) => hasOperation(side, ...trigonometricNames));
  return (hasAngles && names.length > 1) || earlier.some(restricts);
}
