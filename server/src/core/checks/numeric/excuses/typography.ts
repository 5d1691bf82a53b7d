import Fraction from 'fraction.js';
import { evaluate } from '../../../maths/compute/evaluate';
import { closingsOf } from '../../../maths/compute/partials';
import { areEqual } from '../../../maths/compute/rounding';
import { toReal } from '../../../maths/compute/value';
import { isPlainNumber, literalsOf, type Term } from '../../../maths/expression';
import { textAt } from '../../../text/span';
import { shared } from '../../subject/subject';
import { agree, type Excuse } from './excuse';

const RANGE = /^(\d{1,4})[-–](\d{1,4})$/;
const CLOCK_TIME = /\d ?[ap]m\b/i;
const SLASHED_DATE = /^\d\d?\/\d\d?(?:\/\d{2,4})?$/;
const SHIFTED_DATE = /^\d\d?\/\d\d?(?:\/\d{2,4})? [-+] \d+ (?:day|week|month|year)s?$/;

const FLATTENED_SQUARE = /(?:[a-zA-Z]|\))2 ?[-+=)]/g;

const hasFlattenedSquares = shared(
  ({ steps }) => steps.flatMap(({ text }) => text.match(FLATTENED_SQUARE) ?? []).length > 2,
);

/** Pasting flattens `6² + 6²` to `62 + 62`. */
const lostSuperscripts: Excuse = ({ left, right, leftClaim }, subject) => {
  if (/[\dx]2\b/.test(textAt(leftClaim.text, left.span)) && hasFlattenedSquares(subject)) return true;
  const squares = literalsOf(left).filter(
    ({ value }) => value.d === 1n && value.n > 10n && value.n % 10n === 2n,
  );
  const replacements = new Map(
    squares.map((literal) => [literal, new Fraction((literal.value.n / 10n) ** 2n)]),
  );
  return squares.length > 0 && !isPlainNumber(right) && areEqual(left, right, { replacements }) === true;
};

/** "3 + 4 = 7!" */
const exclamation: Excuse = ({ left, right }) => {
  const [operand] = right.kind === 'operation' && right.name === 'factorial' ? right.operands : [];
  return operand !== undefined && agree(left, operand);
};

/** In "Day 1 - 5 * 2 = 10" the dash is punctuation. */
const dashAfterLabel: Excuse = ({ left, right, leftClaim }) => {
  const [rest] = left.kind === 'sum' && left.terms[1]?.sign === '-' ? closingsOf(left) : [];
  const followsWord = /[a-z] $/i.test(
    leftClaim.text.slice(Math.max(0, left.span.start - 2), left.span.start),
  );
  return (
    left === leftClaim.sides[0] &&
    followsWord &&
    rest !== undefined &&
    !isPlainNumber(rest) &&
    agree(rest, right)
  );
};

/** A dash that opens a line may be a bullet or a sign, as in "- 5 + 3 = -2". */
const bulletOrSign: Excuse = ({ left, right, leftClaim }) => {
  const before = leftClaim.text.slice(Math.max(0, left.span.start - 12), left.span.start);
  const [first, ...rest]: readonly Term[] = left.kind === 'sum' ? left.terms : [{ sign: '+', operand: left }];
  const opensLine = /(?:^|\n|[:.]) *(?:- )?$/.test(before) && (before.endsWith('- ') || first?.sign === '-');
  if (left !== leftClaim.sides[0] || !first || !opensLine) return false;
  return agree(
    { kind: 'sum', span: left.span, terms: [{ ...first, sign: first.sign === '-' ? '+' : '-' }, ...rest] },
    right,
  );
};

/** "Pages 10-20 = 11 pages" and "9-5 = 8 hours" measure a range. */
const range: Excuse = ({ left, right, leftClaim }) => {
  const [, from, to] = RANGE.exec(textAt(leftClaim.text, left.span)) ?? [];
  const length = Number(to) - Number(from);
  if (right.kind !== 'quantity') return false;
  const lengths = /^h(?:ou)?r/.test(right.unit) ? [length, length + 12] : [length, length + 1];
  return lengths.includes(toReal(evaluate(right)));
};

/** "10 pm + 5 hours = 3 am" and "3/15 + 7 days = 3/22" count on a clock or a calendar. */
const clockOrCalendar: Excuse = ({ left, right, leftClaim, claim }) => {
  const [before, after] = [textAt(leftClaim.text, left.span), textAt(claim.text, right.span)];
  const movesDate = SHIFTED_DATE.test(before) && SLASHED_DATE.test(after);
  return movesDate || CLOCK_TIME.test(before) || CLOCK_TIME.test(after);
};

/** Much of Europe writes 1,200 as "1.200". */
const pointForThousands: Excuse = ({ left, right }) => {
  const grouped = [left, right]
    .flatMap(literalsOf)
    .filter(({ decimals, value }) => decimals === 3 && value.gte(1));
  const replacements = new Map(grouped.map((literal) => [literal, literal.value.mul(1000)]));
  return grouped.length > 0 && areEqual(left, right, { replacements }) === true;
};

/** Sets have no order, so their items cannot be compared in turn. */
const sets: Excuse = ({ left, right }) =>
  [left, right].some((side) => side.kind === 'list' && side.brackets === '{}');

/** Marks that are not the maths that they look like. */
export const typography: readonly Excuse[] = [
  lostSuperscripts,
  exclamation,
  dashAfterLabel,
  bulletOrSign,
  range,
  clockOrCalendar,
  pointForThousands,
  sets,
];
