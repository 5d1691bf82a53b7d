import Fraction from 'fraction.js';
import { evaluate } from '../../../maths/compute/evaluate';
import { inBase } from '../../../maths/compute/functions';
import { toInteger, toReal } from '../../../maths/compute/value';
import { hasOperation, isPlainNumber, literalsOf, partsOf, type Expression } from '../../../maths/expression';
import { shared } from '../../subject';
import type { Excuse } from './excuse';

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

/** Arithmetic that is true in the number system that the problem works in. */
export const setting: readonly Excuse[] = [modularArithmetic, anotherBase, indexI];
