import Fraction from 'fraction.js';
import { closingsOf } from '../../../maths/compute/partials';
import { areEqual } from '../../../maths/compute/rounding';
import { isPlainNumber, literalsOf, type Term } from '../../../maths/expression';
import { agree, type Excuse } from './excuse';

/** Pasting flattens `6² + 6²` to `62 + 62`. */
const lostSuperscripts: Excuse = ({ left, right }) => {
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

/** Sets have no order, so their items cannot be compared in turn. */
const sets: Excuse = ({ left, right }) =>
  [left, right].some((side) => side.kind === 'list' && side.brackets === '{}');

/** Marks that are not the maths that they look like. */
export const typography: readonly Excuse[] = [
  lostSuperscripts,
  exclamation,
  dashAfterLabel,
  bulletOrSign,
  sets,
];
