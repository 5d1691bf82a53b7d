import Fraction from 'fraction.js';
import { evaluate } from '../../../maths/compute/evaluate';
import { inBase } from '../../../maths/compute/functions';
import { areEqual } from '../../../maths/compute/rounding';
import { toInteger, toReal } from '../../../maths/compute/value';
import {
  childrenOf,
  hasOperation,
  isPlainNumber,
  literalsOf,
  partsOf,
  type Expression,
} from '../../../maths/expression';
import { matchesOf } from '../../../text/matches';
import { givensOf } from '../../algebra/definitions';
import { linksOf } from '../../subject/links';
import { shared, speaksOf, type Subject } from '../../subject/subject';
import type { Excuse } from './excuse';

const speaksOfModuli = speaksOf(/mod|remainder|mathbb\{[ZF]\}_/);
const speaksOfLastDigit = speaksOf(/(?:units?|last|ones) digit/);
const speaksOfLastDigits = speaksOf(/last (?:two|three) digits|clock/);
const speaksOfFields = speaksOf(/\b(?:GF\(|[ZF]_)/);
const speaksOfOverflow = speaksOf(/overflow|wraps? ?a?round|unsigned/i);
const speaksOfLogic = speaksOf(/\bboolean\b/i);
const speaksOfCode = speaksOf(/\b(?:xor|bitwise|python|java(?:script)?|code)\b/i);
const speaksOfBases = speaksOf(
  /\bbase[- ](?:[$\\(]*[\db]|two|three|four|five|six|seven|eight|nine)|binary|octal|\d_\{?\d/i,
);
const speaksOfIndexI = speaksOf(/(?<![\d}+-] ?)\bi ?(?:=|<|\\leq?|\\in) ?(?!\\sqrt)[\d\\]|_\{?i\b/);
const speaksOfComplex = speaksOf(/complex|imaginary|\d ?i\b/i);

const moduliOf = shared((subject) => [
  ...(speaksOfModuli(subject)
    ? numbersAfter(/(?:mod(?:ulo|ulus)?|divided by|\\mathbb\{[ZF]\}_)[\s${(]{0,4}(\d{1,9})/g, subject)
    : []),
  ...(speaksOfLastDigit(subject) ? [10n] : []),
  ...(speaksOfLastDigits(subject) ? [12n, 100n] : []),
]);

/** These wrap round at any size, even 2. */
const wrapSizesOf = shared((subject) => [
  ...(speaksOfFields(subject) ? numbersAfter(/\b(?:GF\(|[ZF]_\{?)(\d{1,9})/g, subject) : []),
  ...(speaksOfOverflow(subject) ? [2n ** 8n, 2n ** 16n, 2n ** 32n] : []),
]);

function numbersAfter(pattern: RegExp, { problem, steps }: Subject): bigint[] {
  const text = [problem, ...steps].map((passage) => passage?.text ?? '').join('\n');
  return [...new Set(matchesOf(pattern, text).map((match) => match[1] ?? '0'))].slice(0, 20).map(BigInt);
}

const modularArithmetic: Excuse = ({ left, right }, subject) => {
  const [a, b] = [toInteger(evaluate(left)), toInteger(evaluate(right))];
  if (a === null || b === null) return false;
  // Reducing makes a number smaller.
  return (
    (b < a || a < 0n) &&
    moduliOf(subject).some(
      (modulus) => modulus > 2n && (a - b) % modulus === 0n && (b < modulus || !isPlainNumber(left)),
    )
  );
};

const wrapsRound: Excuse = ({ left, right }, subject) => {
  const [a, b] = [toInteger(evaluate(left)), toInteger(evaluate(right))];
  if (a === null || b === null || b < 0n) return false;
  const isTurn = hasOperation(left, 'degrees') && hasOperation(right, 'degrees');
  return [...wrapSizesOf(subject), ...(isTurn ? [360n] : [])].some(
    (modulus) => b < modulus && (a - b) % modulus === 0n,
  );
};

/** In logic "1 + 1 = 1", and in code `^` is exclusive or. */
const logicalOperator: Excuse = ({ left, right }, subject) => {
  const bits = literalsOf(left).map((literal) => toInteger(literal.value) ?? -1n);
  const result = toInteger(evaluate(right));
  if (result === 1n && bits.every((bit) => bit === 0n || bit === 1n) && speaksOfLogic(subject)) return true;
  return hasOperation(left, 'power') && bits.reduce((a, b) => a ^ b, 0n) === result && speaksOfCode(subject);
};

const RENAMES_A_SIGN = /[-+×*÷/]['"’”]? (?:means|stands for|denotes)\b/;

/** A puzzle may say that "+ means ×", or show its own rule by examples such as "2 + 3 = 10". */
const hasOwnSigns = shared((subject) => {
  const examples = linksOf(givensOf(subject)).filter(
    ({ left, right, relation }) =>
      relation === '=' && !isPlainNumber(left) && right.kind === 'literal' && areEqual(left, right) === false,
  );
  return examples.length > 1 || RENAMES_A_SIGN.test(subject.problem?.text ?? '');
});

const ownSigns: Excuse = (_, subject) => hasOwnSigns(subject);

const anotherBase: Excuse = ({ left, right }, subject) => {
  if (!speaksOfBases(subject)) return false;
  const readIn = (side: Expression, base: bigint): number => {
    const literals = hasOperation(side, 'base') ? [] : literalsOf(side);
    const replacements = new Map(
      literals.map((literal) => [literal, new Fraction(inBase(literal.value.n, base) ?? literal.value)]),
    );
    return toReal(evaluate(side, { replacements }));
  };
  // A binary numeral that is set equal to a bare number is being converted to base ten.
  const marked = [left, right]
    .flatMap((side) => partsOf(side))
    .flatMap((part) => (part.kind === 'operation' && part.name === 'base' ? part.operands.slice(1) : []))
    .flatMap((base) => toInteger(evaluate(base)) ?? []);
  const isConversion =
    marked.length === 1 && left.kind === 'operation' && right.kind === 'literal' && marked[0] === 2n;
  const bases = isConversion ? marked : Array.from({ length: 15 }, (_, index) => BigInt(index + 2));
  return bases.some((base) =>
    [base, 10n].some(
      (other) => readIn(left, base) === readIn(right, other) || readIn(left, other) === readIn(right, base),
    ),
  );
};

/** Outside complex numbers, `i` is an index. */
const indexI: Excuse = ({ left, right }, subject) =>
  [left, right].some(hasFreeI) && (speaksOfIndexI(subject) || !speaksOfComplex(subject));

function hasFreeI(side: Expression): boolean {
  if (side.kind === 'series' && side.index === 'i') return false;
  return side.kind === 'variable' ? side.name === 'i' : childrenOf(side).some(hasFreeI);
}

/** Arithmetic that is true in the number system that the problem works in. */
export const setting: readonly Excuse[] = [
  modularArithmetic,
  wrapsRound,
  logicalOperator,
  ownSigns,
  anotherBase,
  indexI,
];
