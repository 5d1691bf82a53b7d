import { divide } from '../compute/arithmetic';
import { sameValue, toReal } from '../compute/value';
import { readExpression } from '../read/whole';
import { compareAmounts, valuesAtSamples } from './amounts';
import { allOf, anyOf, sameIf, type Comparison } from './comparison';

interface Sequence {
  /** As written, such as "(]"; empty for a vector or a matrix's row. */
  readonly brackets: string;
  readonly items: readonly string[];
}

const MAX_ITEMS = 40;
const MAX_DEPTH = 6;
const BETWEEN_MEMBERS = /, ?(?:and |or )?| (?:and|or) |[;∪]/y;
const MATRIX = /^\\begin\{(?:[pb]?matrix|array)\}(?:\{[clr]+\})?(.*?)(?:\\\\ ?)?\\end\{[a-z]+\}$/;
const SET = /^\\?\{(.*?)\\?\}$/;
const NAMED =
  /^(\\?[A-Za-z]{1,20}(?:_\{?\w{1,5}\}?)?(?:\^\{-1\})?(?:\([\w, ]{1,9}\))?|\([a-z](?:, ?[a-z]){1,4}\)) ?[=∈] ?([^=]+)$/;
const BOUNDED = /^(?:([^<≤>≥]+?) ?([<≤]) ?)?[a-z](?: ?([<≤]) ?([^<≤>≥]+))?$/;

/** Compares tidied answers as mathematics: sets and lists of solutions, tuples, intervals, matrices, equations, amounts. */
export function compareMaths(a: string, b: string, depth = 0): Comparison {
  if (withoutSpaces(a) === withoutSpaces(b)) return 'same';
  if (depth > MAX_DEPTH) return 'unknown';
  const compare = (x: string, y: string): Comparison => compareMaths(x, y, depth + 1);
  const [left, right] = [membersOf(a), membersOf(b)];
  const [[x = a], [y = b]] = [left, right];
  if (left.length > MAX_ITEMS || right.length > MAX_ITEMS) return 'unknown';
  if (left.length > 1 && right.length > 1) return compareUnordered(left, right, compare);
  if (left.length === 1 && right.length === 1) return compareMembers(x, y, compare);

  // "x = 1, y = 2" may stand for the point (1, 2).
  const [list, single] = left.length > 1 ? [left, y] : [right, x];
  const tuple = sequenceOf(single);
  if (tuple?.brackets === '()' && tuple.items.length === list.length)
    return compareInOrder(list, tuple.items, compare);
  return [...list, single].every(isMaths) ? 'different' : 'unknown';
}

type Compare = (a: string, b: string) => Comparison;

function compareMembers(a: string, b: string, compare: Compare): Comparison {
  const [namedA, namedB] = [NAMED.exec(a), NAMED.exec(b)];
  if (a.includes('=') && b.includes('=') && (!namedA || namedA[1] !== namedB?.[1]))
    return compareEquations(a, b);
  // An answer may come with its working, as in "a + b = 7"; an equation as the reference wants the equation.
  if (!namedA && a.includes('=')) return compare(a.slice(a.lastIndexOf('=') + 1).trim(), b);
  if (namedA || namedB) return compare(namedA?.[2] ?? a, namedB?.[2] ?? b);
  const [left, right] = [sequenceOf(a), sequenceOf(b)];
  if (left && right) {
    const mayBeIntervals = left.items.length === 2 && left.brackets !== '' && right.brackets !== '';
    if (mayBeIntervals && left.brackets !== right.brackets) return 'different';
    return compareInOrder(left.items, right.items, compare);
  }
  if (left || right || a.includes('∞') || b.includes('∞'))
    return isMaths(a) && isMaths(b) ? 'different' : 'unknown';
  return compareAmounts(a, b);
}

function compareInOrder(left: readonly string[], right: readonly string[], compare: Compare): Comparison {
  if (left.length !== right.length) return 'different';
  return allOf(left.map((item, index) => compare(item, right[index] ?? '')));
}

function compareUnordered(left: readonly string[], right: readonly string[], compare: Compare): Comparison {
  // The order of words may be the very thing that was asked for.
  if (![...left, ...right].every(isMaths))
    return compareInOrder(left, right, compare) === 'same' ? 'same' : 'unknown';
  if (left.length !== right.length) return 'different';
  const table = left.map((x) => right.map((y) => compare(x, y)));
  const columns = right.map((_, column) => table.map((row) => row[column] ?? 'unknown'));
  return allOf([...table, ...columns].map(anyOf));
}

/** Two equations say the same if, with all terms on one side, one is a multiple of the other. */
function compareEquations(a: string, b: string): Comparison {
  const [left, right] = [a, b].map((equation) => readExpression(`(${equation.replace('=', ') - (')})`));
  const pairs = left && right ? valuesAtSamples([left, right]) : [];
  const ratios = pairs
    .filter((pair) => pair.some((value) => toReal(value) !== 0))
    .map(([x = null, y = null]) => divide(x, y));
  const [first] = ratios;
  if (first === undefined || ratios.length < 3) return 'unknown';
  return sameIf(
    ratios.every(
      (ratio) => first !== null && ratio !== null && toReal(ratio) !== 0 && sameValue(first, ratio),
    ),
  );
}

/** The members of a set, a union or a list of solutions. */
function membersOf(text: string): string[] {
  const inner = SET.exec(text)?.[1];
  return splitOutsideBrackets(
    inner !== undefined && isBalanced(inner) ? inner : text,
    BETWEEN_MEMBERS,
  ).flatMap((member) =>
    member.split('±').length === 2 ? [member.replace('±', '+'), member.replace('±', '-')] : [member],
  );
}

function sequenceOf(text: string): Sequence | null {
  const rows = MATRIX.exec(text)?.[1]?.split('\\\\');
  if (rows) {
    const items =
      rows.length === 1
        ? rows.flatMap((row) => row.split('&'))
        : rows.map((row) => (row.includes('&') ? `\\begin{matrix}${row}\\end{matrix}` : row));
    return { brackets: '', items: items.map((item) => item.trim()) };
  }
  if (/^[([].*[)\]]$/.test(text) && isBalanced(text.slice(1, -1))) {
    const items = splitOutsideBrackets(text.slice(1, -1), /,/y);
    return items.length > 1 && items.length <= MAX_ITEMS
      ? { brackets: text.charAt(0) + text.slice(-1), items }
      : null;
  }
  return intervalOf(text);
}

/** "2 < x ≤ 5" as (2, 5]. */
function intervalOf(inequality: string): Sequence | null {
  const ascending = inequality
    .split(/ ?([>≥]) ?/)
    .reverse()
    .join('')
    .replaceAll('>', '<')
    .replaceAll('≥', '≤');
  const [, low = '-∞', lowSign, highSign, high = '∞'] = BOUNDED.exec(ascending) ?? [];
  if (!lowSign && !highSign) return null;
  return { brackets: (lowSign === '≤' ? '[' : '(') + (highSign === '≤' ? ']' : ')'), items: [low, high] };
}

function splitOutsideBrackets(text: string, separator: RegExp): string[] {
  const parts: string[] = [];
  let [depth, start] = [0, 0];
  for (let at = 0; at < text.length; at++) {
    depth += depthChange(text.charAt(at));
    separator.lastIndex = at;
    if (depth === 0 && at >= start && separator.test(text)) {
      parts.push(text.slice(start, at));
      start = separator.lastIndex;
    }
  }
  return [...parts, text.slice(start)]
    .map((part) => part.trim())
    .filter((part, index) => part !== '' || index === 0);
}

function isBalanced(text: string): boolean {
  let depth = 0;
  return text.split('').every((character) => (depth += depthChange(character)) >= 0) && depth === 0;
}

function depthChange(character: string): number {
  return Number('([{'.includes(character)) - Number(')]}'.includes(character));
}

/** It holds no words, other than a unit after a number. */
function isMaths(text: string): boolean {
  return !/(?<![\\a-z{]|\d ?)(?!sqrt|sin|cos|tan|log)[a-z]{3}/i.test(text);
}

function withoutSpaces(text: string): string {
  return text.replace(/(?<!\d) | (?!\d)/g, '');
}
