import type { ReadTrace } from './table';
import type { Token } from './tokens';

const NUMBER_WORDS = new Map<string, number>([
  ...'zero one two three four five six seven eight nine ten eleven twelve'
    .split(' ')
    .map((word, value) => [word, value] as const),
  ...Object.entries({ twice: 2, double: 2, half: 2, third: 3, triple: 3, thrice: 3, quarter: 4, dozen: 12 }),
  ...Object.entries({ fifteen: 15, twenty: 20, thirty: 30, forty: 40, fifty: 50, sixty: 60, hundred: 100 }),
]);
const RESULT_SIGNS = new Set(['=', '≈', '≡']);
const OPERATORS = new Set(['+', '-', '*', '/']);
/** How many tokens on either side of a number say what it stands for. */
const REACH = 4;
const STEM = 4;

/** A number in a text, in digits or as a word. */
export interface NumberToken {
  readonly value: number;
  readonly isInDigits: boolean;
  readonly role: 'result' | 'operand' | 'prose';
  /** It stands next to one of the four operators. */
  readonly isComputedWith: boolean;
  /** The stems of the words around it. */
  readonly stems: readonly string[];
}

export type NumberedTrace = ReadTrace<{ readonly numbers: readonly NumberToken[] }>;

export function numbersIn(tokens: readonly Token[]): NumberToken[] {
  const numbers: NumberToken[] = [];
  tokens.forEach(({ kind, text }, at) => {
    const isInDigits = kind === 'number';
    if (!isInDigits && kind !== 'word') return;
    const value = isInDigits ? Number(text) : NUMBER_WORDS.get(text);
    if (value === undefined) return;
    const isComputedWith =
      OPERATORS.has(tokens[at - 1]?.text ?? '') || OPERATORS.has(tokens[at + 1]?.text ?? '');
    numbers.push({
      value,
      isInDigits,
      role: roleAt(tokens, at),
      isComputedWith,
      stems: stemsAround(tokens, at),
    });
  });
  return numbers;
}

function roleAt(tokens: readonly Token[], at: number): NumberToken['role'] {
  const [before, after] = [tokens[at - 1], tokens[at + 1]];
  if (after?.kind !== 'symbol' && RESULT_SIGNS.has(before?.text ?? '')) return 'result';
  if (after && RESULT_SIGNS.has(after.text) && RESULT_SIGNS.has(before?.text ?? '')) return 'result';
  return before?.kind === 'symbol' || after?.kind === 'symbol' ? 'operand' : 'prose';
}

function stemsAround(tokens: readonly Token[], at: number): string[] {
  const stems: string[] = [];
  for (let near = Math.max(0, at - REACH); near <= at + REACH; near++) {
    const token = tokens[near];
    if (token?.kind === 'word' && token.text.length >= STEM) stems.push(token.text.slice(0, STEM));
  }
  return stems;
}
