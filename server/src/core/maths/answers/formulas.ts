import Fraction from 'fraction.js';
import { evaluate } from '../compute/evaluate';
import { isList, toComplex, type Value } from '../compute/value';
import { hasOperation, hasPart, variablesOf, type Expression } from '../expression';
import { functionNames, greekLetters } from '../read/notation';
import { readExpression } from '../read/whole';
import { sameIf, type Comparison } from './comparison';

export interface Formula {
  readonly expression: Expression;
  /** As written, but for braces and spaces. */
  readonly symbols: ReadonlySet<string>;
}

/** Formulas that share their variables. */
export interface Formulas {
  readonly formulas: readonly Formula[];
  readonly variables: readonly string[];
}

const GREEK = [...greekLetters.keys(), ...'eta iota kappa xi chi upsilon vartheta varrho hbar'.split(' ')];
const LETTER = String.raw`(?:\\(?:${GREEK.map((name) => `[${name.charAt(0)}${name.charAt(0).toUpperCase()}]${name.slice(1)}`).join('|')})(?![a-zA-Z])|[A-Za-zΑ-Ωα-ορ-ωℓħ])`;
const ACCENTED = String.raw`\\(?:vec|hat|bar|d?dot|tilde|overline|math(?:cal|scr)) ?(?:\{ ?${LETTER}+ ?\}|${LETTER})`;
const SUBSCRIPT = String.raw`(?: ?_(?:\{(?:[^{}]|\{[^{}]*\})*\}|\\[a-zA-Z]+|\d+|\S)|[₀-₉]+)`;
/** Pattern source for one symbol, with all that decorates it: `k_B`, `\vec{v}'`, `x(t)`. */
export const SYMBOL = String.raw`(?:${ACCENTED}|${LETTER})['′]*${SUBSCRIPT}?['′]*(?:\( ?${LETTER} ?\))?`;
const FUNCTION = String.raw`(?<![A-Za-z])(?:${[...functionNames.keys(), 'pi'].join('|')})(?![A-Za-z])`;
const PIECE = new RegExp(String.raw`\\(?:begin|end)\{\w+\}|${FUNCTION}|(${SYMBOL})( ?\()?|\\[a-zA-Z]+`, 'g');
const NOT_LETTERS = new RegExp(String.raw`\\(?:begin|end)\{\w+\}|\\[a-zA-Z]+|${FUNCTION}|${SUBSCRIPT}`, 'g');
const WORD =
  /(?=[a-z]*[aeiou])[A-Za-z][a-z]{3}(?<!abcd|[a-d]xyz)|\b(?:and|or|not|the|for|all|any|per|is|are|of|if|no)\b|[^\P{L}\p{ASCII}\p{Script=Greek}ℓħ]/u;
const ONLY_LETTERS = /^(?!(?:pi|[a-d]{2,3}|[x-z]{2,3})$)[A-Za-z ]{2,}$/;
/** Read as products of letters, the signs of calculus would cancel. */
const CALCULUS =
  /\\frac ?(?:d|\{ ?d[^{}]*(?:\{[^{}]*\} ?\w? ?)?\}) ?\{ ?d ?\\?\p{L}|(?<![a-z])d(?:\^\d)?[a-z]? ?\/ ?\(?d[a-z]|\\(?:partial|nabla|[io]*int|lim)(?![a-z])|[∂∇∫]/u;
/** Whole numbers suit factorials, and small ones roots and arcsines. The last trial tells |x| from x. */
const TRIALS: readonly ((prime: number, index: number) => Fraction)[] = [
  (prime) => new Fraction(prime),
  (prime, index) => new Fraction(4 + ((prime * 7 + index) % 11)),
  (prime) => new Fraction(3, prime + 5),
  (prime) => new Fraction(prime + 9, 7),
  (prime, index) => new Fraction(index % 2 === 0 ? -prime : prime, 5),
];
const PRIMES = [3, 7, 2, 11, 5, 13, 19, 17, 23, 29, 31, 37, 41, 43, 47, 53];
const RELATIVE_NOISE = 1e-10;
const NOISE_ABOUT_ZERO = 1e-13;

/** Whether it holds words, as opposed to products of letters and the names of functions. */
export function hasWords(text: string): boolean {
  return ONLY_LETTERS.test(text) || WORD.test(text.replace(NOT_LETTERS, ' '));
}

/**
 * Null unless each text is one formula. The reader of traces must tell "2 m" and "mgh" from prose, and knows few
 * symbols. Here all is known to be maths, so each symbol is first given a plain name.
 */
export function readFormulas(texts: readonly string[]): Formulas | null {
  const names: string[] = [];
  const formulas: Formula[] = [];
  for (const text of texts) {
    if (hasWords(text) || CALCULUS.test(text)) return null;
    const symbols = new Set<string>();
    const renamed = text.replace(PIECE, (piece, written?: string, bracket?: string) => {
      if (written === undefined) return piece;
      const symbol = plainSymbol(written);
      const after = bracket && /^[^fFGP]/.test(symbol) ? '\\cdot(' : (bracket ?? '');
      if (symbol === 'i' || symbol === 'e') return ` ${symbol}${after}`;
      symbols.add(symbol);
      return ` v_{${names.includes(symbol) ? names.indexOf(symbol) : names.push(symbol) - 1}}${after}`;
    });
    const expression = readExpression(/\\sum|\\prod|\b[CP]\(\d/.test(text) ? text : renamed);
    if (!expression || hasPart(expression, ({ kind }) => kind === 'quantity')) return null;
    formulas.push({ expression, symbols });
  }
  const variables = new Set(formulas.flatMap(({ expression }) => variablesOf(expression)));
  variables.delete('e');
  return variables.size > PRIMES.length ? null : { formulas, variables: [...variables] };
}

export function plainSymbol(written: string): string {
  return written
    .replace(/\\([a-z]+)/g, (command, name: string) => greekLetters.get(name) ?? command)
    .replace(/[₀-₉]+/, (digits) => `_${digits.normalize('NFKD')}`)
    .replace(/[{} ]/g, '');
}

/** The value of a formula without variables. */
export function constantOf(text: string): Value | null {
  const read = readFormulas([text]);
  return read?.variables.length === 0 ? (valuesAt(read, 0)?.[0] ?? null) : null;
}

/** The formulas' values at each sample point where all have one. `fixed` gives a variable its value at every point. */
export function valuesAtSamples(read: Formulas, fixed?: readonly [string, Value]): (Value[] | null)[] {
  return TRIALS.slice(0, read.variables.length > 0 ? undefined : 1).map((_, trial) =>
    valuesAt(read, trial, fixed),
  );
}

export function compareFormulas(answer: string, reference: string): Comparison {
  const read = readFormulas([answer, reference]);
  if (!read) return 'unknown';
  const trials = valuesAtSamples(read).map((values) => values && areEqual(values[0] ?? [], values[1] ?? []));
  // The symbols of a formula with several stand for positive amounts, so that √(ab) is √a √b.
  const signsMatter =
    read.variables.length < 2 || read.formulas.some(({ expression }) => hasOperation(expression, 'abs'));
  const results = (signsMatter ? trials : trials.slice(0, -1)).filter((result) => result !== null);
  if (results.length === 0) return 'unknown';
  return results.includes(false) && mayBeRenamed(read) ? 'unknown' : sameIf(!results.includes(false));
}

/** Each has a symbol that the other lacks, and these may name one thing, as `k` and `k_B` do. */
export function mayBeRenamed({ formulas: [left, right] }: Formulas): boolean {
  const onlyIn = (one?: Formula, other?: Formula): string[] =>
    [...(one?.symbols ?? [])].filter((symbol) => !other?.symbols.has(symbol));
  const [mine, theirs] = [onlyIn(left, right), onlyIn(right, left)];
  return (
    mine.length > 0 && theirs.length > 0 && [...mine, ...theirs].some((symbol) => !/^[a-z]$/.test(symbol))
  );
}

/** Exactly for fractions, and otherwise but for the noise of floating point, however small the values are. */
export function areEqual(a: Value, b: Value): boolean {
  if (isList(a) || isList(b))
    return (
      isList(a) && isList(b) && a.length === b.length && a.every((item, at) => areEqual(item, b[at] ?? []))
    );
  if (a instanceof Fraction && b instanceof Fraction) return a.equals(b);
  const [x, y] = [toComplex(a), toComplex(b)];
  const isZero = [a, b].some((value) => value instanceof Fraction && value.n === 0n);
  return x.sub(y).abs() <= (isZero ? NOISE_ABOUT_ZERO : RELATIVE_NOISE * Math.min(x.abs(), y.abs()));
}

function valuesAt(
  { formulas, variables: names }: Formulas,
  trial: number,
  fixed?: readonly [string, Value],
): Value[] | null {
  const variables = new Map<string, Value>([['e', Math.E]]);
  names.forEach((name, index) => variables.set(name, TRIALS[trial]?.(PRIMES[index] ?? 1, index) ?? 1));
  if (fixed) variables.set(...fixed);
  const values = formulas.map(({ expression }) => evaluate(expression, { variables }));
  return values.every((value) => value !== null) ? values : null;
}
