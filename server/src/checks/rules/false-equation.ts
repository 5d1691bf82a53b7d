import Fraction from 'fraction.js';
import { evaluate } from '../../maths/compute/evaluate';
import { withoutModulus } from '../../maths/compute/modular';
import { agreeWhenRounded, areEqual } from '../../maths/compute/rounding';
import { toInteger, type Value } from '../../maths/compute/value';
import {
  childrenOf,
  isPlainNumber,
  soleLiteral,
  type Expression,
  type Literal,
} from '../../maths/expression';
import { printsExactly, printValue } from '../../maths/print';
import { restate, rewriteLiteral } from '../../maths/rewrite';
import type { Finding } from '../../trace/finding';
import type { Check, Rule, Signal } from '../check';
import { quote, type Link } from '../links';
import { isExcused } from '../numeric/excuses';
import { repair } from '../numeric/repair';
import { findingAt, newValues, signalAt } from '../report';
import type { Subject } from '../subject';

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
  run(subject) {
    const results = subject.links.flatMap((link) => examine(link, subject) ?? []);
    return {
      findings: results.filter((result) => 'rule' in result),
      signals: results.filter((result) => 'name' in result),
    };
  },
};

function examine(link: Link, subject: Subject): Finding | Signal | null {
  const { left, right, relation, claim } = link;
  const isModular = claim.sides.some((side) => withoutModulus(side).modulus) || withoutModulus(left).modulus;
  if ((relation !== '=' && relation !== '≈') || isModular) return null;
  const isEqual = areEqual(left, right);
  if (isEqual === null) return null;
  if (claim.remainder && right === claim.sides.at(-1)) return examineDivision(link, claim.remainder);
  if (isEqual)
    return soleLiteral(left)
      ? null
      : signalAt(link, 'verified-calculation', `${sentenceOf(link)} checks out.`);
  if (agreeWhenRounded(left, right, relation === '≈'))
    return signalAt(link, 'rounded-calculation', `${sentenceOf(link)} is right after rounding.`);
  if (isExcused(link, subject))
    return signalAt(link, 'loose-calculation', `${sentenceOf(link)} is not exact as written.`);
  const standsAlone = left === claim.sides[0] && !claim.label;
  // "0 = 5" is how a contradiction is written, and "1 = 60" is a scale.
  if (soleLiteral(left) && soleLiteral(right) && (standsAlone || relation === '=')) {
    return signalAt(link, 'unequal-numbers', `${sentenceOf(link)} equates two different numbers.`);
  }
  const edits = repair(link, subject);
  return findingAt(
    link,
    rule,
    messageOf(link),
    edits.length > 0 ? `Use ${newValues(edits)}.` : 'Redo this calculation.',
    edits,
  );
}

/** "29 ÷ 4 = 7, remainder 1". */
function examineDivision(link: Link, remainder: Literal): Finding | Signal | null {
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

function messageOf({ left, right, leftClaim, claim }: Link): string {
  const [leftText, rightText] = [quote(leftClaim, left), quote(claim, right)];
  if (isPlainNumber(right))
    return `${leftText} is ${valueText(left)}, not ${quote(claim, right.kind === 'quantity' ? right.operands[0] : right)}.`;
  if (soleLiteral(left)) return `${rightText} is ${valueText(right)}, not ${leftText}.`;
  return `${leftText} is ${valueText(left)}, but ${rightText} is ${valueText(right)}.`;
}

function valueText(side: Expression): string {
  const value = evaluate(side) as Value;
  return printsExactly(value) ? printValue(value) : `about ${printValue(value)}`;
}
