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
import { decimalPlaces, printValue } from '../../maths/print';
import { inScaleOf } from '../../maths/rewrite';
import { contains, textAt, type Span, type TextEdit } from '../../text/span';
import { givensOf, isImplied, isImpliedByProblem, operandsOf } from '../carry/sources';
import type { Link } from '../links';
import type { Subject } from '../subject';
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
  const stranger = operands.find((operand) => !hasSource(operand, link, subject));
  return stranger && (operands.length > 2 || givensOf(subject).size > 0)
    ? `${printValue(stranger.value)} has no source in the problem or an earlier result, so the slip may be there.`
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
  const written = mentionsOf(subject)
    .steps.slice(Math.max(0, leftClaim.step - MOST_KNOWN), leftClaim.step + 1)
    .flatMap((mentions, at, all) =>
      mentions.filter(({ span }) => at < all.length - 1 || span.end <= left.span.start),
    )
    .map(({ value }) => value);
  const given = mentionsOf(subject).problem.map(({ value }) => value);
  return [...new Set([...given.slice(0, MOST_KNOWN), ...written.slice(-MOST_KNOWN)])];
}

/** What the calculation gives with one thing written otherwise: an operand, a sign, or a term more or less. */
function nearbyValues(link: Link, subject: Subject): number[] {
  const { left } = link;
  const value = toReal(evaluate(left));
  const known = knownBefore(link, subject);
  const unused = known.filter((each) => each !== 1 && !operandsOf(subject).has(each));
  // A model that knows its answer is careless with the last sum that leads there.
  const isLast = link === subject.links.findLast((each) => !isPlainNumber(each.left));
  const standIns = [0, ...(isLast ? known : unused)].map((each) => new Fraction(each));
  const withOperand = (operand: Literal, other: Fraction): number =>
    toReal(evaluate(left, { replacements: new Map([[operand, other]]) }));
  return [
    ...literalsOf(left).flatMap((operand) => {
      const own = operand.value;
      const others = [own.neg(), ...(own.n === 0n ? [] : [own.inverse()]), ...standIns];
      return others.map((other) => withOperand(operand, other));
    }),
    ...unused.flatMap((other) => [value + other, value - other, value * other, value / other]),
  ];
}

/** Given, a convention, or the result of an earlier calculation. */
function hasSource({ value: exact, span }: Literal, { leftClaim }: Link, subject: Subject): boolean {
  const value = exact.valueOf();
  if (givensOf(subject).has(value) || isImpliedByProblem(value, subject) || isImplied(value, leftClaim.text))
    return true;
  const isEarlier = (step: number, { end }: Span): boolean =>
    step < leftClaim.step || (step === leftClaim.step && end <= span.end);
  return subject.links.some(({ right, claim }) =>
    literalsOf(right).some((literal) => literal.value.equals(exact) && isEarlier(claim.step, literal.span)),
  );
}
