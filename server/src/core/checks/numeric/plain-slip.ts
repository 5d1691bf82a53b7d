// A false equation shows that one of its sides is wrong, but not which. Only a slip of arithmetic is safe to correct.
import Fraction from 'fraction.js';
import { evaluate } from '../../maths/compute/evaluate';
import { decimalsIn } from '../../maths/compute/rounding';
import { nearlyEqual, toReal } from '../../maths/compute/value';
import {
  isPlainNumber,
  literalsOf,
  partsOf,
  soleLiteral,
  type Expression,
  type Literal,
} from '../../maths/expression';
import { decimalPlaces, printValue } from '../../maths/write/print';
import { inScaleOf } from '../../maths/write/rewrite';
import { contains, textAt, type TextEdit } from '../../text/span';
import { givensOf, isImplied, isImpliedByProblem, operandsOf } from '../carry/sources';
import type { Link } from '../subject/links';
import { shared, type Subject } from '../subject/subject';
import { mentionsOf } from '../words/mentions';

const PLAIN_OPERATIONS = new Set(['group', 'fraction', 'percent', 'power']);
/** Maths that the reader left out, just before a side. */
const GOES_ON_BEFORE =
  /(?:[-+*×·÷/^]|\\(?:times|cdot|div))[\s$(]*(?:[\d.]+[a-z ]{0,30}\(?)?$|\d[a-z ]{0,20}\b(?:every|per|for) $/i;
const NAMES_A_RANGE = /\b(?:through|between|inclusive\w*|counting|until)\b|\d\w* (?:to|till) (?:\w+ )?\d/i;
const MOST_OPERANDS = 12;
const MOST_KNOWN = 40;
/** A slip of arithmetic lands near the right value, and a rounding very near it. */
const FARTHEST_SLIP = 0.5;
const FARTHEST_ROUNDING = 0.02;

/** Why the `edits` to a false equation may not give what its writer meant; null if they surely do. */
export function doubtAbout(link: Link, edits: readonly TextEdit[], subject: Subject): string | null {
  const { left, right } = link;
  if (!edits.every(({ span }) => contains(right.span, span)))
    return 'The result may be the slip, and not this number.';
  const [worked, written] = [evaluate(left), evaluate(right)];
  const exact = worked && inScaleOf(right, worked);
  if (!(exact instanceof Fraction) || !(written instanceof Fraction) || !isPlainArithmetic(link))
    return 'This is more than plain arithmetic, and may be meant in another way.';
  const [value, given] = [exact.valueOf(), written.valueOf()];
  const gap = Math.abs(value - given);
  if (isRounded(link, exact) && gap <= FARTHEST_ROUNDING * Math.abs(value))
    return 'The difference may come from rounding.';
  const size = Math.max(
    Math.abs(value),
    ...(left.kind === 'sum' ? left.terms.map(({ operand }) => Math.abs(toReal(evaluate(operand)))) : []),
  );
  if (gap >= FARTHEST_SLIP * size)
    return 'The result is too far off for a slip of arithmetic, and may be in another unit.';

  if (nearbyValues(link, subject).some((other) => nearlyEqual(other, given)))
    return 'The result fits a slightly different calculation, so the slip may be in the working.';
  const isDifference = left.kind === 'sum' && left.terms.length === 2 && left.terms[1]?.sign === '-';
  if (isDifference && gap === 1 && NAMES_A_RANGE.test(`${subject.problem?.text ?? ''} ${link.claim.text}`))
    return 'The result may count both ends of a range, or neither.';
  const operands = literalsOf(left);
  const unsourced = operands.find((operand) => !hasSource(operand, link, subject));
  return unsourced && (operands.length > 2 || givensOf(subject).size > 0)
    ? `${printValue(unsourced.value)} has no source in the problem or an earlier result, so the slip may be there.`
    : null;
}

/** Numbers under the four operations, on one line with their result, and with nothing left out around them. */
function isPlainArithmetic({ left, right, claim, kind }: Link): boolean {
  const isPlain = (part: Expression): boolean =>
    part.kind === 'operation'
      ? PLAIN_OPERATIONS.has(part.name)
      : ['literal', 'sum', 'product', 'quantity'].includes(part.kind);
  const before = claim.text.slice(Math.max(0, left.span.start - 40), left.span.start);
  return (
    kind !== 'rewritten' &&
    !claim.isPartial &&
    !soleLiteral(left) &&
    isPlainNumber(right) &&
    right === claim.sides.at(-1) &&
    partsOf(left).every(isPlain) &&
    literalsOf(left).length <= MOST_OPERANDS &&
    !(kind === 'written' && GOES_ON_BEFORE.test(before.replace(/(?<=^|\n)\s*[-*] |\*\*/g, ''))) &&
    !/\btimes [-+]/.test(textAt(claim.text, left.span))
  );
}

function isRounded({ left, right, relation }: Link, exact: Fraction): boolean {
  return relation === '≈' || (decimalPlaces(exact) ?? Infinity) > decimalsIn(right) || decimalsIn(left) > 2;
}

/** The problem's numbers, and the latest that the trace has written before the calculation. */
function knownBefore({ left, leftClaim }: Link, subject: Subject): number[] {
  const { steps } = mentionsOf(subject);
  let written = steps[leftClaim.step]?.filter(({ span }) => span.end <= left.span.start) ?? [];
  for (let back = 1; back <= Math.min(MOST_KNOWN, leftClaim.step) && written.length < MOST_KNOWN; back++)
    written = (steps[leftClaim.step - back] ?? []).concat(written);
  const given = mentionsOf(subject)
    .problem.slice(0, MOST_KNOWN)
    .map(({ value }) => value);
  return [...new Set([...given, ...written.slice(-MOST_KNOWN).map(({ value }) => value)])];
}

/** What the calculation gives with one thing written otherwise: an operand, a sign, or a term more or less. */
function nearbyValues(link: Link, subject: Subject): number[] {
  const { left } = link;
  const value = toReal(evaluate(left));
  const known = knownBefore(link, subject);
  const unused = known.filter((each) => each !== 1 && !operandsOf(subject).has(each));
  // A model that knows its answer is careless with the last sum that leads there.
  const isLast = link === subject.links.findLast((each) => !isPlainNumber(each.left));
  return [
    ...subject.memo.derive(valuesWithOtherOperand, left, [0, ...(isLast ? known : unused)]),
    ...unused.flatMap((other) => [value + other, value - other, value * other, value / other]),
  ];
}

function valuesWithOtherOperand(side: Expression, numbers: readonly number[]): number[] {
  const standIns = numbers.map((each) => new Fraction(each));
  return literalsOf(side).flatMap((operand) => {
    const own = operand.value;
    const others = [own.neg(), ...(own.n === 0n ? [] : [own.inverse()]), ...standIns];
    return others.map((other) => toReal(evaluate(side, { replacements: new Map([[operand, other]]) })));
  });
}

/** By value, where a number first stands on the right of a relation. */
const firstResultsOf = shared(({ links }) => {
  const results = new Map<string, { step: number; end: number }>();
  for (const { right, claim } of links) {
    for (const { value, span } of literalsOf(right)) {
      const key = value.toFraction();
      const first = results.get(key);
      if (!first || (first.step === claim.step && span.end < first.end))
        results.set(key, { step: claim.step, end: span.end });
    }
  }
  return results;
});

/** Given, a convention, or the result of an earlier calculation. */
function hasSource({ value: exact, span }: Literal, { leftClaim }: Link, subject: Subject): boolean {
  const value = exact.valueOf();
  if (givensOf(subject).has(value) || isImpliedByProblem(value, subject) || isImplied(value, leftClaim.text))
    return true;
  const first = firstResultsOf(subject).get(exact.toFraction());
  return !!first && (first.step < leftClaim.step || (first.step === leftClaim.step && first.end <= span.end));
}
