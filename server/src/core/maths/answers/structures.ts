import { compareAmounts } from './amounts';
import { insideSet, isBalanced, splitOutsideBrackets } from './brackets';
import {
  agrees,
  atMost,
  compareInOrder,
  compareUnordered,
  type Compare,
  type Comparison,
  type Setting,
} from './comparison';
import { compareFormulas, hasWords } from './formulas';
import { readQuantity } from './quantities';
import { compareRealSets } from './real-sets';
import { compareRelations, nameOf, withoutName } from './relations';

interface Sequence {
  /** As written, such as "(]"; empty for a vector or a matrix's row. */
  readonly brackets: string;
  readonly items: readonly string[];
}

const MAX_ITEMS = 40;
const MAX_DEPTH = 6;
const BETWEEN_MEMBERS = /, ?(?:and |or )?| (?:and|or|und|oder|et|ou) |[;∪、和]| (?=\((?:[b-h]|ii+)\) )/y;
const PART_LABEL = /^\(?(?:[a-h]|i{1,3}|iv)\) (?![-+*/^])/;
const MATRIX =
  /^\\begin\{(?:[pbB]?matrix|smallmatrix|array)\}(?:\{[clr]+\})?(.*?)(?:\\\\ ?)?\\end\{[a-z]+\}$/i;
const BOUNDED = /^(?:([^<≤>≥]+?) ?([<≤]) ?)?[a-z](?: ?([<≤]) ?([^<≤>≥]+))?$/;
const ASKS_FOR_ORDER =
  /\b(?:sort(?:ed)?|arrange|(?:in|(?:in|de)creasing|(?:a|de)scending) order|from (?:least|smallest|greatest|largest) to)\b/i;
const ASKS_FOR_ROOTS = /\b(?:roots?|zeroe?s|solve|solutions?|eigenvalues)\b/i;
const MOST_SIGNS = 3;

/** Compares tidied answers as mathematics: sets and lists of solutions, tuples, intervals, matrices, equations, amounts. */
export function compareMaths(a: string, b: string, setting: Setting, depth = 0): Comparison {
  if (withoutSpaces(a) === withoutSpaces(b)) return 'same';
  if (depth > MAX_DEPTH) return 'unknown';
  const compare: Compare = (x, y) => compareMaths(x, y, setting, depth + 1);
  const asSets = compareRealSets(a, b, compare);
  if (asSets) return asSets;
  const [left, right] = [membersOf(a, setting), membersOf(b, setting)];
  if (left.length > MAX_ITEMS || right.length > MAX_ITEMS) return 'unknown';
  const [distinctLeft = [], distinctRight = []] = [left, right].map((list) => [
    ...new Set(list.map(withoutName)),
  ]);
  const mayRepeatARoot =
    left.length !== right.length &&
    ([a, b].some((text) => insideSet(text) !== null) || ASKS_FOR_ROOTS.test(setting.problem));
  // The problem may or may not want a root as often as it occurs.
  if (mayRepeatARoot && agrees(compareUnordered(distinctLeft, distinctRight, compare))) return 'unknown';
  const [[x = a], [y = b]] = [left, right];
  if (left.length === 1 && right.length === 1) return compareMembers(x, y, setting, compare);
  const areMaths = [...left, ...right].every((member) => isMaths(member, setting));
  if (left.length > 1 && right.length > 1) {
    const comparison = compareLists(left, right, areMaths && !ASKS_FOR_ORDER.test(setting.problem), compare);
    // The order of words may be the very thing that was asked for, and so may be their wording.
    return comparison === 'different' && !areMaths ? 'unknown' : comparison;
  }

  // "x = 1, y = 2" may stand for the point (1, 2).
  const [list, single] = left.length > 1 ? [left, y] : [right, x];
  const tuple = sequenceOf(withoutName(single));
  if (tuple?.items.length === list.length && /^(?:\(\)|\[\]|)$/.test(tuple.brackets)) {
    const items = hasOwnNames(list) ? list.toSorted() : list;
    return list === left
      ? compareInOrder(items, tuple.items, compare)
      : compareInOrder(tuple.items, items, compare);
  }
  if (list === left) {
    const comparisons = left.map((member) => compare(member, y));
    // "0.227 or 22.7%" says one thing twice. The reference may answer only one of several parts.
    if (comparisons.every(agrees)) return 'close';
    if (comparisons.some(agrees) && (hasOwnNames(left) || PART_LABEL.test(a))) return 'unknown';
  }
  return areMaths ? 'different' : 'unknown';
}

function compareLists(
  left: readonly string[],
  right: readonly string[],
  isAnyOrder: boolean,
  compare: Compare,
): Comparison {
  const names = [left, right].map((list) => (hasOwnNames(list) ? list.map(nameOf).sort().join() : null));
  if (names[0] && names[0] === names[1]) {
    const byName: Compare = (x, y) => (nameOf(x) === nameOf(y) ? compare(x, y) : 'different');
    return compareUnordered(left, right, byName);
  }
  const inOrder = compareInOrder(left, right, compare);
  if (agrees(inOrder) || !isAnyOrder) return inOrder;
  const inAnyOrder = compareUnordered(left, right, compare);
  return names.some(Boolean) ? atMost('unknown', inAnyOrder) : inAnyOrder;
}

/** As in "a = 1, b = 2". The roots "x_1 = 1, x_2 = 2" could be numbered either way. */
function hasOwnNames(list: readonly string[]): boolean {
  const names = list.map((member) => nameOf(member)?.replace(/_\d$/, ''));
  return !names.includes(undefined) && new Set(names).size === list.length;
}

function compareMembers(a: string, b: string, setting: Setting, compare: Compare): Comparison {
  const asRelations = compareRelations(a, b, setting.problem, compare);
  const [left, right] = [sequenceOf(a), sequenceOf(b)];
  if (asRelations && !(asRelations === 'unknown' && left && right)) return asRelations;
  if (left && right) {
    const mayBeIntervals = left.items.length === 2 && left.brackets !== '' && right.brackets !== '';
    if (mayBeIntervals && left.brackets !== right.brackets) return 'different';
    return compareInOrder(left.items, right.items, compare);
  }
  if (!left && !right && !/[∞∅]/.test(a + b)) return compareAmounts(a, b, setting);
  // A factor may stand before a vector or a matrix.
  if (/\\begin|\(.*,.*\)/.test(left ? b : a)) return compareFormulas(a, b);
  return isMaths(a, setting) && isMaths(b, setting) ? 'different' : 'unknown';
}

/** The members of a set, a union or a list of solutions. */
function membersOf(text: string, { problem }: Setting): string[] {
  const inner =
    insideSet(text) ??
    (splitOutsideBrackets(text, BETWEEN_MEMBERS).length === 1 ? insideSet(withoutName(text)) : null);
  if (inner === null && /\d ?[a-z]+(?:,| and) \d/.test(text) && readQuantity(text, problem)) return [text];
  const members = splitOutsideBrackets(inner ?? text, BETWEEN_MEMBERS).flatMap((member) =>
    withEachSign(member.replace(PART_LABEL, '')),
  );
  return inner === null ? members : [...new Set(members)];
}

function withEachSign(text: string): string[] {
  const count = text.split('±').length - 1;
  if (count === 0 || count > MOST_SIGNS || insideSet(text) !== null) return [text];
  const signed = (sign: string, opposite: string): string =>
    text.replace('±', sign).replaceAll('∓', opposite);
  return [signed('+', '-'), signed('-', '+')].flatMap(withEachSign);
}

function sequenceOf(text: string): Sequence | null {
  const rows = MATRIX.exec(text)?.[1]?.split(/\\\\(?:\[\d+pt\])?/);
  if (rows && !rows.some((row) => row.includes('\\end'))) {
    const items =
      rows.length === 1
        ? rows.flatMap((row) => row.split('&'))
        : rows.map((row) => (row.includes('&') ? `\\begin{matrix}${row}\\end{matrix}` : row));
    return { brackets: '', items: items.map((item) => item.trim()) };
  }
  const plain = text.replace(/\^\{? ?(?:T|\\top) ?\}?$/, '');
  if (/^[([].*[)\]]$/.test(plain) && isBalanced(plain.slice(1, -1))) {
    const items = splitOutsideBrackets(plain.slice(1, -1), /[,;]/y);
    const brackets = plain === text ? plain.charAt(0) + plain.slice(-1) : '';
    return items.length > 1 && items.length <= MAX_ITEMS ? { brackets, items } : null;
  }
  if (/^\d+(?: ?: ?\d+){2,}$/.test(text)) return { brackets: '::', items: text.split(/ ?: ?/) };
  return intervalOf(text);
}

/** "a < x ≤ b" as (a, b], for bounds that have no value. */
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

/** It holds no words, other than a name before a number or a unit after it, and leaves nothing out. */
function isMaths(text: string, { problem }: Setting): boolean {
  const value = withoutName(text);
  return (
    !/\\[lc]?dots|\.\.\.|…|\\mathbb/.test(value) &&
    (!hasWords(value) || readQuantity(value, problem) !== null)
  );
}

function withoutSpaces(text: string): string {
  return text.replace(/(?<!\d) | (?!\d)/g, '');
}
