// Answers that are equations or inequalities, or that give their value a name.
import Fraction from 'fraction.js';
import { add, divide, multiply, negate } from '../compute/arithmetic';
import { isList, toReal, type Value } from '../compute/value';
import { cutOutsideBrackets } from './brackets';
import { agrees, allOf, anyOf, atMost, type Compare, type Comparison } from './comparison';
import {
  areEqual,
  mayBeRenamed,
  plainSymbol,
  readFormulas,
  SYMBOL,
  valuesAtSamples,
  type Formulas,
} from './formulas';

/** One side, or several with a sign between each two. An inequality is turned to ascend. */
interface Chain {
  readonly sides: readonly string[];
  readonly signs: readonly string[];
}

const NAME = new RegExp(
  String.raw`^(?:(?:\\Delta ?|\\angle ?|[Δ∠])?${SYMBOL}(?:\^\{?(?:-1|\*)\}?)?(?: ?\([^()]{1,30}\))?|[A-Za-z][A-Za-z ]{1,40}|\([a-z](?:, ?[a-z]){1,4}\)|\\frac\{ ?d[^{}]*\}\{ ?d[^{}]*\})$`,
);
const FEWEST_POINTS = 2;

/** The "x" of "x = 5", without what only presents it; null if the text names nothing. */
export function nameOf(text: string): string | null {
  const { sides, signs } = chainOf(text);
  return isEquation({ sides, signs }) && NAME.test(sides[0] ?? '') ? plainSymbol(sides[0] ?? '') : null;
}

/** The "5" of "x = 5". */
export function withoutName(text: string): string {
  return nameOf(text) === null ? text : (chainOf(text).sides.at(-1) ?? text);
}

/** Null if neither has a relation. */
export function compareRelations(a: string, b: string, problem: string, compare: Compare): Comparison | null {
  const [answer, reference] = [chainOf(a), chainOf(b)];
  if (answer.signs.length + reference.signs.length === 0) return null;
  if (![answer, reference].every((chain) => chain.signs.length === 0 || isEquation(chain)))
    return compareInequalities(answer, reference);
  const results = compareResults(answer, reference, compare);
  // An answer may come with its working, as in "a + b = 7".
  if (reference.signs.length === 0) return results;
  const [given, expected] = [answer, reference].map(({ sides }) => plainSymbol(sides[0] ?? ''));
  if (answer.signs.length === 0) {
    if (nameOf(b) !== null) return results;
    if (reference.sides.at(-1) === '0') return results === 'unknown' ? results : 'different';
    // An equation as the reference wants the equation, unless the problem asks for the value of its left side.
    return atMost(plainSymbol(problem).includes(`${expected}$`) ? 'close' : 'unknown', results);
  }
  if (given === expected && (agrees(results) || nameOf(a) !== null)) return results;
  const equations = compareEquations(answer, reference);
  if (equations === 'same' || nameOf(a) === null || nameOf(b) === null) return equations;
  // Each may have its own name for what was asked, but x is not y.
  const names = `${given} ${expected}`;
  if (/^[xyz] [xyz]$/.test(names)) return 'different';
  return atMost(/^[a-z] [a-z]$/.test(names) ? 'unknown' : 'close', results);
}

function chainOf(text: string): Chain {
  const { parts, cuts } = cutOutsideBrackets(text, /[=≈∈<>≤≥≠]/y);
  if (!cuts.some((sign) => '>≥'.includes(sign)) || cuts.some((sign) => '<≤'.includes(sign)))
    return { sides: parts, signs: cuts };
  return {
    sides: parts.toReversed(),
    signs: cuts.toReversed().map((sign) => sign.replace('>', '<').replace('≥', '≤')),
  };
}

function isEquation({ signs }: Chain): boolean {
  return signs.length > 0 && signs.every((sign) => '=≈∈'.includes(sign));
}

/** The last sides decide. If they leave a doubt, as in "x = 1/3 ≈ 0.3", an earlier one may settle it. */
function compareResults(answer: Chain, reference: Chain, compare: Compare): Comparison {
  const [given = [], expected = []] = [answer, reference].map(({ sides, signs }) =>
    sides.slice(signs.at(-1) === '≈' && !NAME.test(sides.at(-2) ?? '') ? -2 : -1),
  );
  const comparisons = given.flatMap((side) => expected.map((other) => compare(side, other)));
  return comparisons.some(agrees) ? anyOf(comparisons) : (comparisons.at(-1) ?? 'unknown');
}

function compareInequalities(answer: Chain, reference: Chain): Comparison {
  if (![answer, reference].every((chain) => chain.signs.length > 0 && !isEquation(chain))) return 'unknown';
  if (answer.signs.length !== reference.signs.length) return 'unknown';
  return allOf(
    answer.signs.map((sign, at) => {
      const read = readFormulas([answer, reference].map(({ sides }) => difference(sides[at], sides[at + 1])));
      const ratio = read && ratioOf(read);
      if (!read || ratio === undefined || (ratio === null && mayBeRenamed(read))) return 'unknown';
      const isAlike = ratio !== null && (sign === '≠' || toReal(ratio) > 0) && sign === reference.signs[at];
      return isAlike ? 'same' : 'different';
    }),
  );
}

/** With all terms on one side, one is a multiple of the other, or both give the same value for some variable. */
function compareEquations(answer: Chain, reference: Chain): Comparison {
  const read = readFormulas([answer, reference].map(({ sides }) => difference(sides[0], sides.at(-1))));
  const ratio = read && ratioOf(read);
  if (!read || ratio === undefined) return 'unknown';
  if (ratio !== null || read.variables.some((variable) => shareRoots(read, variable))) return 'same';
  return mayBeRenamed(read) ? 'unknown' : 'different';
}

function difference(left = '', right = ''): string {
  return `(${left}) - (${right})`;
}

/** What the second formula is multiplied by to give the first. Null if no one number will do, undefined if we cannot tell. */
function ratioOf(read: Formulas): Value | null | undefined {
  const ratios = valuesAtSamples(read)
    .filter((pair) => pair !== null)
    .filter((pair) => pair.some((value) => toReal(value) !== 0))
    .map(([x = null, y = null]) => divide(x, y));
  const [first = null] = ratios;
  if (ratios.length < FEWEST_POINTS) return undefined;
  return first !== null &&
    toReal(first) !== 0 &&
    ratios.every((ratio) => ratio !== null && areEqual(first, ratio))
    ? first
    : null;
}

/** Both are linear in the variable, and are zero at the same value of it, as for y = 1/x and xy = 1. */
function shareRoots(read: Formulas, variable: string): boolean {
  const [atOne = [], atTwo = [], atFour = []] = [1, 2, 4].map((x) =>
    valuesAtSamples(read, [variable, new Fraction(x)]),
  );
  const results = atOne.flatMap((values, trial) => {
    if (!values) return [];
    const [left = null, right = null] = values.map((one, side) => {
      const slope = add(atTwo[trial]?.[side] ?? null, negate(one));
      const [ahead, expected] = [add(one, multiply(slope, new Fraction(3))), atFour[trial]?.[side]];
      return ahead !== null && expected !== undefined && !isList(one) && areEqual(ahead, expected)
        ? divide(one, slope)
        : null;
    });
    return left !== null && right !== null && areEqual(left, right);
  });
  return results.length >= FEWEST_POINTS && !results.includes(false);
}
