import Fraction from 'fraction.js';
import { evaluate } from '../../maths/compute/evaluate';
import { hasModulus } from '../../maths/compute/modular';
import { agreeWhenRounded, areEqual } from '../../maths/compute/rounding';
import { toInteger, toReal, type Value } from '../../maths/compute/value';
import {
  childrenOf,
  isConstant,
  isPlainNumber,
  soleLiteral,
  withoutUnit,
  type Expression,
  type Literal,
} from '../../maths/expression';
import { printValue, valueText } from '../../maths/write/print';
import { restate, rewriteLiteral } from '../../maths/write/rewrite';
import type { Check, Rule } from '../report/check';
import { quote } from '../subject/claims';
import { spanOf, type Link } from '../subject/links';
import { isExcused } from '../numeric/excuses';
import { doubtAbout } from '../numeric/plain-slip';
import { repair } from '../numeric/repair';
import { findingAt, resultOf, signalAt, type Verdict } from '../report/report';
import type { Subject } from '../subject/subject';

const rule: Rule = {
  id: 'false-equation',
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
  if (hasModulus(left) || claim.sides.some(hasModulus)) return null;
  const isEqual = subject.memo.derive(areEqual, left, right);
  if (isEqual === null) return null;
  if (claim.remainder && right === claim.sides.at(-1)) return examineDivision(link, claim.remainder);
  if (isEqual)
    return soleLiteral(left)
      ? null
      : signalAt(link, 'verified-calculation', `${sentenceOf(link)} checks out.`);
  if (subject.memo.derive(agreeWhenRounded, left, right, isApproximate(link)))
    return signalAt(link, 'rounded-calculation', `${sentenceOf(link)} is right after rounding.`);
  if (isExcused(link, subject))
    return signalAt(link, 'loose-calculation', `${sentenceOf(link)} is not exact as written.`);
  const standsAlone = left === claim.sides[0] && !claim.label;
  // "0 = 5" is how a contradiction is written, and "1 = 60" is a scale.
  if (soleLiteral(left) && soleLiteral(right) && (standsAlone || relation === '=')) {
    return signalAt(link, 'unequal-numbers', `${sentenceOf(link)} equates two different numbers.`);
  }
  const edits = repair(link, subject);
  const doubt = edits.length > 0 ? doubtAbout(link, edits, subject) : null;
  return findingAt(link, rule, messageOf(link), 'Redo this calculation.', edits, doubt);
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

const ROUNDS_WHOLE_DIGITS =
  /nearest (?:ten|hundred|thousand|million)\b|significant (?:fig|dig)|sig\.? fig|\bs\.f\./i;

function isApproximate(link: Link): boolean {
  const { relation, right, claim } = link;
  const { end } = spanOf(link);
  const around = claim.lead.slice(-30) + claim.text.slice(end, end + 20);
  return (
    relation === '≈' ||
    /approx|\babout\b|roughly|\baround\b|estimat|or so\b/i.test(around) ||
    ROUNDS_WHOLE_DIGITS.test(claim.lead.slice(-40) + claim.text.slice(end, end + 40)) ||
    /\de\+?\d/.test(quote(claim, right))
  );
}

function sentenceOf({ left, relation, right, leftClaim, claim }: Link): string {
  return `${quote(leftClaim, left)} ${relation} ${quote(claim, right)}`;
}

function messageOf({ left, right, leftClaim, claim }: Link): string {
  const [leftText, rightText] = [quote(leftClaim, left), quote(claim, right)];
  // Beside a decimal, a fraction such as 240/13 is hard to compare.
  const leftValue =
    soleLiteral(right) && valueOf(left).includes('/') ? valueText(toReal(evaluate(left))) : valueOf(left);
  if (isPlainNumber(right)) return `${leftText} is ${leftValue}, not ${quote(claim, withoutUnit(right))}.`;
  if (soleLiteral(left)) return `${rightText} is ${valueOf(right)}, not ${leftText}.`;
  return `${leftText} is ${valueOf(left)}, but ${rightText} is ${valueOf(right)}.`;
}

function valueOf(side: Expression): string {
  return valueText(evaluate(side) as Value);
}
