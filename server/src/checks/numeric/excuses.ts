import Fraction from 'fraction.js';
import { evaluate, possibleValues } from '../../maths/compute/evaluate';
import { inBase, RADIANS_PER_DEGREE, trigonometricNames } from '../../maths/compute/functions';
import { closingsOf, openingsOf } from '../../maths/compute/partials';
import { agreeWhenRounded, areEqual } from '../../maths/compute/rounding';
import { nearlyEqual, toInteger, toReal } from '../../maths/compute/value';
import {
  childrenOf,
  hasOperation,
  isPlainNumber,
  literalsOf,
  partsOf,
  soleLiteral,
  type Expression,
} from '../../maths/expression';
import type { Link } from '../links';
import { isTentative } from '../stance';
import { shared, type Subject } from '../subject';

/** Whether an equality that is false as written is a way of writing something true. */
export function isExcused(link: Link, subject: Subject): boolean {
  return excuses.some((excuse) => excuse(link, subject));
}

type Excuse = (link: Link, subject: Subject) => boolean;

const agree = (a: Expression, b: Expression): boolean =>
  areEqual(a, b) === true || agreeWhenRounded(a, b, false);

/** "3 + 4 = 7 * 2 = 14" and "4 + 9 + 6 = 4 + 9 = 13, 13 + 6 = 19" use `=` for "and then". */
const runningTotal: Excuse = ({ left, right, claim }, { claims }) => {
  // In "1375 = 5^2 * 11 * 25" nothing has been worked out yet that could be carried on.
  const isWorked = !isPlainNumber(left) || left !== claim.sides[0];
  if (isWorked && openingsOf(right).some((opening) => agree(left, opening))) return true;
  const isPartOfLeft = [...openingsOf(left), ...partsOf(left)].some(
    (part) => !isPlainNumber(part) && agree(part, right),
  );
  const next = claim.sides[claim.sides.indexOf(right) + 2] ?? claims[claim.index + 1]?.sides[0];
  const isTakenUp = next !== undefined && openingsOf(next).some((opening) => agree(opening, right));
  const goesOn = isTakenUp || (right !== claim.sides.at(-1) && isPlainNumber(right)) || claim.isPartial;
  const rest = claim.text.slice(claim.span.end, claim.span.end + 24);
  return isPartOfLeft && (goesOn || /^[^.\\$]{0,12}(?:[,;]|then|plus|minus|times)/.test(rest));
};

/** "6270 + 3737 = 6270 + 3000 = 9270, 9270 + 700 = ..." takes the work in parts. */
const firstPart: Excuse = ({ left, right, claim }, { claims }) => {
  const [a, b] = [literalsOf(left)[0], literalsOf(right)[0]];
  const isSmaller =
    Math.abs(toReal(evaluate(right)) - toReal(a?.value)) <
    Math.abs(toReal(evaluate(left)) - toReal(a?.value));
  return (
    !isPlainNumber(right) &&
    !!a &&
    !!b?.value.equals(a.value) &&
    isSmaller &&
    /^(?:, |,? (?:then|plus|and) )$/.test(claims[claim.index + 1]?.lead ?? '')
  );
};

/** "53 / 7 = 7 * 7 = 49, remainder 4" gives the multiple that fits. */
const fittingMultiple: Excuse = ({ left, right }) => {
  const [dividend = NaN, divisor = NaN, ...rest] = childrenOf(left).map((operand) =>
    toReal(evaluate(operand)),
  );
  const isDivision = rest.length === 0 && toReal(evaluate(left)) === dividend / divisor;
  return isDivision && right.kind === 'product' && Math.abs(toReal(evaluate(right)) - dividend) < divisor;
};

/** In "1800 + 2 monitors = 2400" the word is an unknown, not a unit. */
const wordAsUnknown: Excuse = ({ left, right }) =>
  [left, right].some((side, at) => {
    const named = childrenOf(side).filter((term) => term.kind === 'quantity' && term.unit !== '()');
    const isMixed =
      side.kind === 'sum' && named.length > 0 && childrenOf(side).some((term) => term.kind === 'literal');
    const other = at === 0 ? right : left;
    if (isMixed) return at === 1 || other.kind !== 'quantity';
    // "3 boxes + 2 pencils = 26 pencils" counts in one of its two units.
    const nouns = new Set(named.map(nounOf));
    return side.kind === 'sum' && nouns.size > 1 && nouns.has(nounOf(other));
  });

function nounOf(amount: Expression): string | undefined {
  return amount.kind === 'quantity' ? amount.unit.split(' ').at(-1)?.replace(/s$/, '') : undefined;
}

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

/** "25 / 4 = 6 boxes" and "= 7 buses": a count of whole things. */
const wholeCount: Excuse = ({ left, right }) => {
  const [value, count] = [toReal(evaluate(left)), toInteger(evaluate(right))];
  return (
    count !== null &&
    (count !== 0n || value > 0) &&
    soleLiteral(right) !== null &&
    !hasOperation(left, ...trigonometricNames) &&
    Math.abs(value - Number(count)) < 1
  );
};

const conversionFactors = [
  2, 3, 4, 7, 8, 10, 12, 16, 24, 30, 36, 52, 60, 100, 144, 365, 1000, 1440, 2000, 3600, 5280, 1e4, 1e6, 1e9,
];
const unitWord =
  /\b(?:sec(?:ond)?|min(?:ute)?|h(?:ou)?r|day|week|month|year|cent|dollar|penn(?:y|ie)|inch(?:e)?|f[eo]+t|yard|mile|(?:kilo|centi|milli)?(?:met(?:er|re)|gram|lit(?:er|re))|[kcm]?[mgl]|ounce|oz|pound|lb|ton|cup|pint|quart|gallon|dozen|pair|h|s)s?\b/g;

function unitsOf(side: Expression): Set<string> {
  const words = partsOf(side).flatMap((part) =>
    part.kind === 'quantity' ? (part.unit.match(unitWord) ?? []) : [],
  );
  return new Set(words.map((word) => word.replace(/(?<=..)s$/, '')));
}

/** "2 * 90 minutes = 3 hours", "3 * 50 cents = $1.50", "1 hour + 30 minutes = 90 minutes". */
const changeOfUnit: Excuse = ({ left, right, claim }) => {
  const [leftUnits, rightUnits] = [unitsOf(left), unitsOf(right)];
  const addsUnlikeUnits = [left, right].some(
    (side) => side.kind === 'sum' && new Set(childrenOf(side).flatMap((term) => [...unitsOf(term)])).size > 1,
  );
  const sameUnits =
    leftUnits.size === rightUnits.size && [...leftUnits].every((unit) => rightUnits.has(unit));
  const ratio = Math.abs(toReal(evaluate(left)) / toReal(evaluate(right)));
  const isFactor = (factor: number): boolean => nearlyEqual(Math.max(ratio, 1 / ratio), factor, 0.01);
  const around = claim.text.slice(Math.max(0, claim.span.start - 80), claim.span.end + 30);
  if (/percent|%|cents?\b/i.test(around) && isFactor(100)) return true;
  if (isFactor(1 / RADIANS_PER_DEGREE)) return true;
  const isStatedConversion =
    leftUnits.size > 0 && rightUnits.size > 0 && [...rightUnits].some((unit) => !leftUnits.has(unit));
  return (
    addsUnlikeUnits ||
    isStatedConversion ||
    (!sameUnits && conversionFactors.slice(leftUnits.size > 0 && rightUnits.size > 0 ? 0 : 5).some(isFactor))
  );
};

/** "80 + 10% = 88", as on a calculator. */
const percentOfTotal: Excuse = ({ left }) =>
  left.kind === 'sum' &&
  new Set(childrenOf(left).map((term) => hasOperation(term, 'percent') && isPlainNumber(term))).size > 1;

/** "1/4 = 15 students" and "20% = 12" name a share of something. */
const namesShare: Excuse = ({ left, claim, kind }) => {
  const isShare =
    claim.isPartial ||
    partsOf(left).some((part) => part.kind === 'quantity') ||
    hasOperation(left, 'percent');
  return kind === 'written' && left === claim.sides[0] && !claim.label && isPlainNumber(left) && isShare;
};

/** The numbers after "mod" or "base" in the problem and the steps. */
const settingOf = shared(({ problem, steps }) => {
  const text = [problem, ...steps].map((passage) => passage?.text ?? '').join('\n');
  const numbersAfter = (pattern: RegExp): bigint[] =>
    [...new Set(Array.from(text.matchAll(pattern), (match) => match[1] ?? '0'))].slice(0, 20).map(BigInt);
  const moduli = numbersAfter(
    /(?:mod(?:ulo|ulus)?|divided by|\\mathbb\{[ZF]\}_)[\s${(]{0,4}(\d{1,9})/g,
  ).filter(() => /mod|remainder|mathbb\{[ZF]\}_/.test(text));
  return {
    moduli: [
      ...moduli,
      ...(/(?:units?|last|ones) digit/.test(text) ? [10n] : []),
      ...(/last (?:two|three) digits|clock/.test(text) ? [12n, 100n] : []),
    ],
    hasBases:
      /\bbase[- ](?:[$\\(]*[\db]|two|three|four|five|six|seven|eight|nine)|binary|octal|\d_\{?\d/i.test(text),
    usesIndexI:
      /\bi ?(?:=|<|\\leq?|\\in) ?[\d\\]|_\{?i\b/.test(text) || !/complex|imaginary|\d ?i\b/i.test(text),
  };
});

const modularArithmetic: Excuse = ({ left, right }, subject) => {
  const [a, b] = [toInteger(evaluate(left)), toInteger(evaluate(right))];
  if (a === null || b === null) return false;
  // Reducing makes a number smaller.
  return (
    (b < a || a < 0n) &&
    settingOf(subject).moduli.some(
      (modulus) => modulus > 2n && (a - b) % modulus === 0n && (b < modulus || !isPlainNumber(left)),
    )
  );
};

const anotherBase: Excuse = ({ left, right }, subject) => {
  if (!settingOf(subject).hasBases) return false;
  const readIn = (side: Expression, base: bigint): number => {
    const literals = hasOperation(side, 'base') ? [] : literalsOf(side);
    const replacements = new Map(
      literals.map((literal) => [literal, new Fraction(inBase(literal.value.n, base) ?? literal.value)]),
    );
    return toReal(evaluate(side, { replacements }));
  };
  const bases = Array.from({ length: 15 }, (_, index) => BigInt(index + 2));
  return bases.some((base) =>
    [base, 10n].some(
      (other) => readIn(left, base) === readIn(right, other) || readIn(left, other) === readIn(right, base),
    ),
  );
};

/** Outside complex numbers, `i` is an index. */
const indexI: Excuse = ({ left, right }, subject) =>
  [left, right].some((side) => partsOf(side).some((part) => part.kind === 'variable')) &&
  settingOf(subject).usesIndexI;

/** An inverse trigonometric function is often given the angle of the right quadrant, not its principal value. */
const anotherQuadrant: Excuse = ({ left, right }) => {
  if (!hasOperation(left, 'arcsin', 'arccos', 'arctan')) return false;
  const angles = possibleValues(right).flatMap((angle) => [
    toReal(angle),
    toReal(angle) * RADIANS_PER_DEGREE,
  ]);
  return angles.some((angle) =>
    nearlyEqual(Math.abs(Math.sin(angle)), Math.abs(Math.sin(toReal(evaluate(left)))), 1e-3),
  );
};

/** "3 + 4 = 7!" */
const exclamation: Excuse = ({ left, right }) => {
  const [operand] = right.kind === 'operation' && right.name === 'factorial' ? right.operands : [];
  return operand !== undefined && agree(left, operand);
};

/** In "Day 1 - 5 * 2 = 10" the dash is punctuation, and in "- 5 + 3 = -2" the bullet is a sign. */
const dash: Excuse = ({ left, right, leftClaim }) => {
  if (left !== leftClaim.sides[0]) return false;
  const before = leftClaim.text.slice(Math.max(0, left.span.start - 12), left.span.start);
  if (left.kind === 'sum' && /\w $|^$|\n$/.test(before) && left.terms[1]?.sign === '-') {
    if (
      closingsOf(left)
        .slice(0, 1)
        .some((closing) => !isPlainNumber(closing) && agree(closing, right))
    )
      return /[a-z] $/i.test(before);
  }
  const [first, ...rest] = left.kind === 'sum' ? left.terms : [{ sign: '+', operand: left }];
  const opensLine = /(?:^|\n|[:.]) *(?:- )?$/.test(before) && (before.endsWith('- ') || first?.sign === '-');
  if (!first || !opensLine) return false;
  return agree(
    {
      kind: 'sum',
      span: left.span,
      terms: [{ sign: first.sign === '-' ? '+' : '-', operand: first.operand }, ...rest],
    } as Expression,
    right,
  );
};

/** "3(2) + 4 = 12, so 10 = 12" tests a candidate: the next lines work out the true value. */
const testsCandidate: Excuse = ({ left, right, claim }, subject) =>
  subject.claims.slice(claim.index + 1, claim.index + 4).some(({ sides, step, span, relations }) => {
    const [first, last] = [sides[0], sides.at(-1)];
    const isRestated =
      step <= claim.step + 1 && first && last && first !== last && agree(left, first) && agree(right, last);
    return isRestated && (relations.includes('≠') || isTentative(subject, step, span));
  });

/** Coordinates, intervals and gcds share their brackets; `±` stands for two values. */
const ambiguousList: Excuse = ({ left, right }) =>
  [left, right].some((side) => side.kind === 'list' && side.brackets === '{}') ||
  possibleValues(left).length === 0;

const excuses: readonly Excuse[] = [
  ambiguousList,
  runningTotal,
  firstPart,
  fittingMultiple,
  wordAsUnknown,
  lostSuperscripts,
  wholeCount,
  changeOfUnit,
  percentOfTotal,
  namesShare,
  modularArithmetic,
  anotherBase,
  indexI,
  anotherQuadrant,
  exclamation,
  dash,
  testsCandidate,
];
