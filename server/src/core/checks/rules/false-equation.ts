import Fraction from 'fraction.js';
import { evaluate, possibleValues } from '../../maths/compute/evaluate';
import { hasModulus } from '../../maths/compute/modular';
import { agreeWhenRounded, areEqual, decimalsIn } from '../../maths/compute/rounding';
import { isList, toInteger, toReal, type Value } from '../../maths/compute/value';
import {
  isPlainNumber,
  childrenOf,
  isConstant,
  soleLiteral,
  withoutUnit,
  type Expression,
  type Literal,
} from '../../maths/expression';
import { valueLike, valuesApart } from '../../maths/write/like';
import { printValue } from '../../maths/write/print';
import { restate, rewriteLiteral } from '../../maths/write/rewrite';
import type { Check, Rule } from '../report/check';
import { quote } from '../subject/claims';
import { isApproximate, type Link } from '../subject/links';
import { otherReadingOf } from '../readings';
import { converted } from '../readings/units';
import { doubtAbout } from '../numeric/plain-slip';
import { repair } from '../numeric/repair';
import { findingAt, resultOf, signalAt, type Verdict } from '../report/report';
import type { Subject } from '../subject/subject';

const rule: Rule = {
  id: 'false-equation',
  title: 'Miscalculates',
  severity: 'error',
  summary: 'A calculation does not have the value that the step gives it, even allowing for rounding.',
  example: {
    problem: 'A crate holds 6 trays of 14 figs. How many figs is that?',
    steps: ['That makes 6 * 14 = 86 figs.'],
  },
};

export const falseEquation: Check = {
  rule,
  run: (subject) => resultOf(subject.links.map((link) => examine(link, subject))),
};

function examine(link: Link, subject: Subject): Verdict {
  const { left, right, relation, claim } = link;
  if ((relation !== '=' && relation !== '≈') || !isConstant(left) || !isConstant(right)) return null;
  // A lone `i` is given a value, as in every pass of a loop.
  if (left.kind === 'variable' || hasModulus(left) || claim.sides.some(hasModulus)) return null;
  const isEqual = subject.memo.derive(areEqual, left, right);
  if (isEqual === null) return null;
  if (claim.remainder && right === claim.sides.at(-1) && isPlainNumber(right))
    return examineDivision(link, claim.remainder);
  if (isEqual)
    return soleLiteral(left)
      ? null
      : signalAt(link, 'verified-calculation', `${sentenceOf(link)} checks out.`);
  if (subject.memo.derive(agreeWhenRounded, left, right, isApproximate(link)))
    return signalAt(link, 'rounded-calculation', `${sentenceOf(link)} is right after rounding.`);
  const inUnit = converted(link);
  if (inUnit && areEqual(inUnit, right))
    return signalAt(link, 'verified-calculation', `${sentenceOf(link)} checks out.`);
  const reading = otherReadingOf(link, subject);
  if (reading)
    return signalAt(
      link,
      'loose-calculation',
      `${sentenceOf(link)} is not exact as written. It may be meant ${reading}.`,
    );
  const standsAlone = left === claim.sides[0] && !claim.label;
  // "0 = 5" is how a contradiction is written, and "1 = 60" is a scale.
  if (
    soleLiteral(left) &&
    soleLiteral(right) &&
    (standsAlone || (relation === '=' && !(inUnit && left.kind === 'quantity' && !left.unit.includes(' '))))
  ) {
    return signalAt(link, 'unequal-numbers', `${sentenceOf(link)} equates two different numbers.`);
  }
  if (inUnit) {
    const edit = restate(right, claim.text, evaluate(inUnit) as Value);
    return findingAt(link, rule, messageOf(link, inUnit), 'Convert this again.', edit ? [edit] : []);
  }
  const edits = repair(link, subject);
  const doubt = edits.length > 0 ? doubtAbout(link, edits, subject) : null;
  return findingAt(link, rule, messageOf(link, left), 'Redo this calculation.', edits, doubt);
}

/** "29 ÷ 4 = 7, remainder 1". */
function examineDivision(link: Link, remainder: Literal): Verdict {
  const { left, right, claim } = link;
  const isDivision =
    left.kind === 'product'
      ? ['divide', 'slash'].includes(left.factors[1]?.operator ?? '')
      : left.kind === 'operation' && left.name === 'fraction';
  const operands = childrenOf(left).map((operand) => toInteger(evaluate(operand)));
  const [dividend, divisor] = operands;
  const quotient = toInteger(evaluate(right));
  if (
    !isDivision ||
    operands.length !== 2 ||
    !dividend ||
    !divisor ||
    dividend < 0n ||
    divisor < 0n ||
    quotient === null
  )
    return null;
  if (remainder.value.equals(dividend - quotient * divisor))
    return signalAt(link, 'verified-calculation', `${sentenceOf(link)} with its remainder checks out.`);
  const [whole, rest] = [new Fraction(dividend / divisor), new Fraction(dividend % divisor)];
  const edits = [
    whole.equals(quotient) ? null : restate(right, claim.text, whole),
    rest.equals(remainder.value) ? null : rewriteLiteral(remainder, claim.text, rest),
  ].filter((edit) => edit !== null);
  const result = `${printValue(whole)} remainder ${printValue(rest)}`;
  const message = `${quote(link.leftClaim, left)} is ${result}, not ${quotient} remainder ${printValue(remainder.value)}.`;
  const finding = findingAt(link, rule, message, `Use ${result}.`, edits);
  return { ...finding, span: { start: finding.span.start, end: remainder.span.end } };
}

function sentenceOf({ left, relation, right, leftClaim, claim }: Link): string {
  return `${quote(leftClaim, left)} ${relation} ${quote(claim, right)}`;
}

function messageOf({ left, right, leftClaim, claim }: Link, meant: Expression): string {
  const [leftText, rightText] = [quote(leftClaim, left), quote(claim, right)];
  const rightValue = evaluate(right) as Value;
  // Of "5000/2π" and the like, the value that the writer was nearest to.
  const distance = (value: Value): number => Math.abs(toReal(value) - toReal(rightValue));
  const leftValue = possibleValues(meant).reduce((best, value) =>
    isList(best) !== isList(rightValue) ||
    distance(value) < Math.min(distance(best), Math.abs(toReal(rightValue))) / 4
      ? value
      : best,
  );
  const asRight = valueLike(leftValue, right, claim.text);
  if (asRight === leftText) return `${leftText} is not ${rightText}.`;
  if (asRight) return `${leftText} is ${asRight}, not ${quote(claim, withoutUnit(right))}.`;
  const asLeft = soleLiteral(meant) && valueLike(rightValue, left, leftClaim.text);
  if (asLeft) return `${rightText} is ${asLeft}, not ${leftText}.`;
  const [leftShown, rightShown] = valuesApart(
    leftValue,
    rightValue,
    Math.max(decimalsIn(left), decimalsIn(right)) > 0,
  );
  return rightShown === rightText
    ? `${leftText} is ${leftShown}, not ${rightText}.`
    : `${leftText} is ${leftShown}, but ${rightText} is ${rightShown}.`;
}
