// Arithmetic that is true in the number system that the problem works in.
import { evaluate } from '../../maths/compute/evaluate';
import { inBase } from '../../maths/compute/functions';
import { areEqual } from '../../maths/compute/rounding';
import { toInteger } from '../../maths/compute/value';
import {
  hasOperation,
  isPlainNumber,
  literalsOf,
  partsOf,
  withParts,
  type Expression,
} from '../../maths/expression';
import { matchesOf } from '../../text/matches';
import { givensOf } from '../subject/definitions';
import { linksOf } from '../subject/links';
import { shared, speaksOf, type Subject } from '../subject/subject';
import { constant, leftAs, type Meanings, type Reading, type Worded } from './reading';

const MODULUS =
  /(?:mod(?:ulo|ulus)?|remainder[^.?]{0,80}divided by|\\mathbb\{[ZF]\}[_/]|\bZ\/)[\s${(=\\]{0,4}(\d{1,10})/gi;
const NAMES_A_MODULUS = /mod(?:ulo)?[\s${(}\\]{0,4}(?:(\d{1,10})(?![\d^!]))?/gi;
const FIELD = /\b(?:GF\(|[ZF]_\{?)(\d{1,9})/g;
const NAMED_BASE = /(?:\bbase[- ][$\\(]*|\d_\{?)(\d\d?)/gi;
const MOST_MODULI = 20;
const BASES = Array.from({ length: 15 }, (_, index) => BigInt(index + 2));
const RENAMES_A_SIGN = /[-+×*÷/]['"’”]? (?:means|stands for|denotes)\b/;

const speaksOfLastDigit = speaksOf(/(?:units?|last|ones) digit|% ?10\b/);
const speaksOfLastDigits = speaksOf(/last (?:two|three) digits|clock/);
const speaksOfOverflow = speaksOf(/overflow|wraps? ?a?round|\b(?:un)?signed\b(?! area)|\d-bit|\bu?int\d/i);
const speaksOfBases = speaksOf(
  /\bbase[- ](?:[$\\(]*[\db]|two|three|four|five|six|seven|eight|nine)|binary|octal|\bhex(?:adecimal)?\b|\bbits?\b(?<!a bit)|\b0[bxo][\da-f]|\d_\{?\d/i,
);

export const moduliOf = shared((subject) => [
  ...numbersAfter(MODULUS, subject).filter((modulus) => modulus > 2n),
  ...(speaksOfLastDigit(subject) ? [10n] : []),
  ...(speaksOfLastDigits(subject) ? [12n, 100n, 1000n] : []),
  ...numbersAfter(FIELD, subject),
  ...(speaksOfOverflow(subject) ? [2n ** 8n, 2n ** 16n, 2n ** 32n] : []),
]);

const speaksOfAnyBase = speaksOf(
  /\bbase[- ][$\\(]*(?:[a-z]\b|two|three|four|five|six|seven|eight|nine|twelve)|(?:what|which) base|\d_\{?[a-z]/i,
);

const basesOf = shared((subject) =>
  speaksOfAnyBase(subject)
    ? BASES
    : [...new Set([2n, 8n, 16n, ...numbersAfter(NAMED_BASE, subject)])].filter((base) =>
        BASES.includes(base),
      ),
);

/** The one modulus that a text names, if it names no other. */
export function soleModulusIn(text: string): bigint | null {
  const [only, ...others] = new Set(matchesOf(NAMES_A_MODULUS, text).map((match) => match[1]));
  return only && others.length === 0 ? BigInt(only) : null;
}

function numbersAfter(pattern: RegExp, { problem, steps }: Subject): bigint[] {
  const text = [problem, ...steps].map((passage) => passage?.text ?? '').join('\n');
  const numbers = new Set(matchesOf(pattern, text).map((match) => match[1] ?? '0'));
  return [...numbers]
    .slice(0, MOST_MODULI)
    .map(BigInt)
    .filter((modulus) => modulus > 1n);
}

/** A puzzle may say that "+ means ×", or show its own rule by examples such as "2 + 3 = 10". */
const hasOwnSigns = shared((subject) => {
  const examples = linksOf(givensOf(subject)).filter(
    ({ left, right, relation }) =>
      relation === '=' && !isPlainNumber(left) && right.kind === 'literal' && areEqual(left, right) === false,
  );
  return examples.length > 1 || RENAMES_A_SIGN.test(subject.problem?.text ?? '');
});

export const numberSystems: readonly Reading[] = [
  {
    as: 'as a congruence',
    meanings({ left, right, claim, subject, isTypeset }: Worded): Meanings {
      if (hasOperation(left, 'gcd', 'lcm')) return false;
      const [a, b] = [toInteger(evaluate(left)), toInteger(evaluate(right))];
      if (a === null || b === null) return false;
      const isTurn = hasOperation(left, 'degrees') && hasOperation(right, 'degrees');
      const isUnderWay = (!isTypeset && !isPlainNumber(right)) || claim.relations.includes('≡');
      // Reducing makes a number smaller.
      return [...moduliOf(subject), ...(isTurn ? [360n] : [])].some(
        (modulus) => (b < a || a < 0n) && (a - b) % modulus === 0n && (b < modulus || isUnderWay),
      );
    },
  },
  {
    as: 'in logic, where 1 + 1 is 1',
    about: speaksOf(/\bboolean\b/i),
    meanings: ({ left }) =>
      literalsOf(left).every(({ value }) => value.d === 1n && value.lte(1)) ? leftAs(1) : [],
  },
  { as: 'with the signs that the problem defines', about: hasOwnSigns, meanings: () => true },
  {
    as: 'in another base',
    about: speaksOfBases,
    meanings({ left, right, subject }: Worded): Meanings {
      // A binary numeral that is set equal to a bare number is being converted to base ten.
      const marked = [left, right]
        .flatMap(partsOf)
        .flatMap((part) => (part.kind === 'operation' && part.name === 'base' ? part.operands.slice(1) : []))
        .flatMap((base) => toInteger(evaluate(base)) ?? []);
      const isConversion =
        marked.length === 1 && left.kind === 'operation' && right.kind === 'literal' && marked[0] === 2n;
      return (isConversion ? marked : basesOf(subject)).flatMap((base) => {
        const [from, to] = [readIn(left, base), readIn(right, base)];
        return [
          ...(from ? [{ left: from }] : []),
          ...(to ? [{ right: to }] : []),
          ...(from && to ? [{ left: from, right: to }] : []),
        ];
      });
    },
  },
];

/** Null where its numbers are not all numerals of that base, or have a base of their own. */
function readIn(side: Expression, base: bigint): Expression | null {
  const valueOf = (part: Expression): bigint | null =>
    part.kind === 'literal' && part.decimals === 0 && part.value.d === 1n ? inBase(part.value.n, base) : null;
  if (hasOperation(side, 'base') || literalsOf(side).some((literal) => valueOf(literal) === null))
    return null;
  return withParts(side, (part) => {
    const value = valueOf(part);
    return value === null ? null : constant(value);
  });
}
