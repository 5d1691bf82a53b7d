// Operators as a programming language means them.
import { evaluate } from '../../maths/compute/evaluate';
import { toInteger } from '../../maths/compute/value';
import { childrenOf, literalsOf, withParts, type Expression } from '../../maths/expression';
import { speaksOf } from '../subject/subject';
import { constant, leftAs, realOf, type Meanings, type Reading, type Worded } from './reading';

export const speaksOfCode = speaksOf(
  /```|\b(?:python|java(?:script)?|C\+\+|in C\b|code\b|program|pseudocode|loop\b|array|\[-?\d+, ?-?\d+, ?-?\d+[,\]]|algorithm|(?:bubble|insertion|selection|merge|quick) ?sort|binary search|def \w+\(|while \w+ ?[<>!=]|print\w*\()/i,
);
const setsProgram = speaksOf(/\b(?:loop|iteration|def \w+\(|while \w+ ?[<>!=])|\w [-+*]= /);
const speaksOfBits = speaksOf(/\b(?:xor|bitwise|bits|exclusive.or|caret)\b|\^=/i);

export const code: readonly Reading[] = [
  {
    as: 'as a test with ==',
    meanings: ({ left, right, claim, after }) =>
      claim.text.slice(left.span.end, right.span.start).includes('==') && !/^\W*(?:is )?true/i.test(after),
  },
  { as: 'as an assignment of a new value', about: setsProgram, meanings: ({ kind }) => kind === 'restated' },
  {
    as: 'with ^ as exclusive or',
    about: (subject) => speaksOfCode(subject) || speaksOfBits(subject),
    meanings: ({ left, right, leftText }) =>
      leftText.includes('^') ? [{ left: withXor(left) }, { left: withXor(left), right: withXor(right) }] : [],
  },
  {
    // "7 / 2 * 2 = 6".
    as: 'with each division cut to a whole number',
    about: (subject) => speaksOfCode(subject) || speaksOfFloors(subject),
    meanings: ({ left }) => [Math.trunc, Math.floor].map((cut) => ({ left: withWholeQuotients(left, cut) })),
  },
  {
    as: 'of text that is joined or repeated',
    near: /string|\btext\b|concat|join|\bstr\b|append|["'`]\d+["'`]/i,
    meanings({ left, leftText }: Worded): Meanings {
      const numerals = leftText.match(/\d+/g) ?? [];
      const [text = '', count = 0] = numerals;
      if (literalsOf(left).some(({ value }) => value.d !== 1n)) return [];
      if (left.kind === 'sum') return leftAs(BigInt(numerals.join('')));
      return left.kind === 'product' && Number(count) < 20 ? leftAs(BigInt(text.repeat(Number(count)))) : [];
    },
  },
];

const speaksOfFloors = speaksOf(/integer division|floor|round\w* down|truncat/i);

function withXor(side: Expression): Expression {
  return withParts(side, (part) => {
    if (part.kind !== 'operation' || part.name !== 'power') return null;
    const [a = null, b = null] = childrenOf(part).map((operand) => toInteger(evaluate(withXor(operand))));
    return a === null || b === null ? null : constant(a ^ b);
  });
}

function withWholeQuotients(side: Expression, cut: (value: number) => number): Expression {
  return withParts(side, (part) => {
    if (part.kind !== 'product') return null;
    const product = part.factors.reduce((value, { operator, operand }) => {
      const factor = realOf(withWholeQuotients(operand, cut));
      return operator === 'divide' || operator === 'slash' ? cut(value / factor) : value * factor;
    }, 1);
    return Number.isSafeInteger(product) ? constant(product) : null;
  });
}
