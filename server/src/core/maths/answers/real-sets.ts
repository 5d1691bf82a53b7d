// Sets of real numbers in any notation: intervals, inequalities, conditions in braces, and their unions.
import { toReal } from '../compute/value';
import { cutOutsideBrackets, insideSet, isBalanced, splitOutsideBrackets } from './brackets';
import { agrees, type Compare, type Comparison } from './comparison';
import { constantOf, plainSymbol, SYMBOL } from './formulas';

type Holds = (x: number) => boolean;

/** What the reading of one set has met. */
interface Reading {
  /** The value of a bound; NaN if it has none. */
  readonly valueOf: (text: string) => number;
  readonly variables: Set<string>;
}

const IS_A_REAL_SET = /[<>≤≥≠∞∪∩∖∅]|^\([^()]*\]$|^\[[^[\]]*\)$|^\].*\[$/;
const VARIABLE = new RegExp(`^${SYMBOL}$`);
const MEMBERSHIP = new RegExp(`^(${SYMBOL}) ?[∈=] ?(.+)$`);
const BUILDER = new RegExp(`^(${SYMBOL}(?: ?∈[^|:]+)?) ?[|:] ?(.+)$`);
const DISTANCE = new RegExp(String.raw`^\| ?(${SYMBOL}) ?([-+][^|]+)?\|$`);
const RELATIONS: Readonly<Record<string, (a: number, b: number) => boolean>> = {
  '<': (a, b) => a < b,
  '>': (a, b) => a > b,
  '≤': (a, b) => a <= b,
  '≥': (a, b) => a >= b,
  '≠': (a, b) => a !== b,
};
const MOST_BOUNDS = 40;

/** Null unless both are sets of real numbers with known bounds. */
export function compareRealSets(a: string, b: string, compare: Compare): Comparison | null {
  if (!IS_A_REAL_SET.test(a) && !IS_A_REAL_SET.test(b)) return null;
  const bounds = new Map<string, number>();
  let sureness: Comparison = 'same';
  const read = (text: string): { holds: Holds | null; variables: Set<string> } => {
    const earlier = [...bounds];
    const valueOf = (bound: string): number => {
      if (/^-? ?∞$/.test(bound)) return bound.startsWith('-') ? -Infinity : Infinity;
      const known = bounds.get(bound);
      if (known !== undefined) return known;
      // A bound that the other set has too, perhaps rounded, must be the very same number.
      const twin = earlier.slice(0, MOST_BOUNDS).find(([other]) => agrees(compare(bound, other)));
      if (twin && compare(bound, twin[0]) === 'close') sureness = 'close';
      const value = twin?.[1] ?? toReal(constantOf(bound));
      bounds.set(bound, value);
      return value;
    };
    const variables = new Set<string>();
    return { holds: readSet(text, { valueOf, variables }), variables };
  };
  const [reference, answer] = [read(b), read(a)];
  const values = [...bounds.values()].sort((x, y) => x - y);
  if (!answer.holds || !reference.holds || values.some(Number.isNaN)) return null;
  if (answer.variables.size > 1 || reference.variables.size > 1) return null;
  if (probesOf(values).some((x) => answer.holds?.(x) !== reference.holds?.(x))) return 'different';
  return new Set([...answer.variables, ...reference.variables]).size > 1 && !/[|:]/.test(a + b)
    ? 'unknown'
    : sureness;
}

/** Each bound, and a number in each stretch between them. */
function probesOf(bounds: readonly number[]): number[] {
  const beyond = 2 * Math.max(1, ...bounds.map(Math.abs));
  return [-beyond, ...bounds.flatMap((bound, index) => [bound, (bound + (bounds[index + 1] ?? beyond)) / 2])];
}

function readSet(text: string, reading: Reading): Holds | null {
  const each = (separator: RegExp): Holds[] | null => {
    const parts = splitOutsideBrackets(text, separator);
    return parts.length > 1 ? parts.map((part) => readSet(part, reading) ?? unread(reading)) : null;
  };
  const alternatives = each(/,? or |∪/y);
  if (alternatives) return (x) => alternatives.some((holds) => holds(x));
  const conditions = text.startsWith(']') ? null : each(/,? and |[,;∩]/y);
  if (conditions) {
    // "x > 1, x ≤ 5" must both hold, but "x < 1, x > 5" and "(0, 1), (2, 3)" list the pieces of a set.
    const isJoint = text.includes('∩') || (/[<>≤≥≠]/.test(text) && !isSplit(text, reading, conditions));
    return (x) => (isJoint ? conditions.every((holds) => holds(x)) : conditions.some((holds) => holds(x)));
  }
  const [whole, ...removed] = each(/∖|(?<=[)\]] ?)[-\\](?= ?\\?\{)/y) ?? [];
  if (whole) return (x) => whole(x) && !removed.some((holds) => holds(x));
  return readPiece(text, reading);
}

/** No number meets all the conditions. */
function isSplit(text: string, reading: Reading, conditions: readonly Holds[]): boolean {
  const bounds: number[] = [];
  const valueOf = (bound: string): number => bounds[bounds.push(reading.valueOf(bound)) - 1] ?? NaN;
  for (const part of splitOutsideBrackets(text, /,? and |[,;∩]/y)) readPiece(part, { ...reading, valueOf });
  const finite = bounds.filter(Number.isFinite).sort((x, y) => x - y);
  return !probesOf(finite).some((x) => conditions.every((holds) => holds(x)));
}

/** Marks the whole set as unread, by a bound without a value. */
function unread(reading: Reading): Holds {
  reading.valueOf('?');
  return () => false;
}

function readPiece(text: string, reading: Reading): Holds | null {
  if (text === '∅') return () => false;
  const inner = insideSet(text);
  if (inner !== null) {
    const [, variable = '', condition] = BUILDER.exec(inner) ?? [];
    const domain = variable.includes('∈') ? readPiece(variable.trim(), reading) : () => true;
    const holds = readSet(condition ?? inner, reading);
    return domain && holds && ((x) => domain(x) && holds(x));
  }
  const [, variable = '', set] = MEMBERSHIP.exec(text) ?? [];
  if (set !== undefined) {
    reading.variables.add(plainSymbol(variable));
    return readSet(set, reading);
  }
  if (/^\(.*[<>≤≥≠].*\)$/.test(text) && isBalanced(text.slice(1, -1)))
    return readSet(text.slice(1, -1).trim(), reading);
  if (/[<>≤≥≠]/.test(text)) return readInequality(text, reading);
  const ends =
    /^[([\]].*[)[\]]$/.test(text) && isBalanced(text.slice(1, -1))
      ? splitOutsideBrackets(text.slice(1, -1), /[,;]/y)
      : [];
  if (ends.length === 2) {
    const [low = NaN, high = NaN] = ends.map(reading.valueOf);
    const [hasLow, hasHigh] = [text.startsWith('['), text.endsWith(']')];
    return low <= high
      ? (x) => (x > low || (hasLow && x === low)) && (x < high || (hasHigh && x === high))
      : null;
  }
  const point = reading.valueOf(text);
  return Number.isFinite(point) ? (x) => x === point : null;
}

/** A chain such as "2 < x ≤ 5" or "|x - 1| > 3", in which one side is the variable. */
function readInequality(text: string, reading: Reading): Holds | null {
  const { parts, cuts } = cutOutsideBrackets(text, /[<>≤≥≠]/y);
  const at = parts.findIndex((part) => (VARIABLE.test(part) && part !== 'e') || DISTANCE.test(part));
  if (at < 0 || cuts.length === 0) return null;
  const [, inBars, shift = ''] = DISTANCE.exec(parts[at] ?? '') ?? [];
  reading.variables.add(plainSymbol(inBars ?? parts[at] ?? ''));
  const links = cuts.map((sign, index): Holds => {
    const isLeft = index === at;
    const bound = parts[isLeft ? index + 1 : index] ?? '';
    const relation = RELATIONS[sign] ?? (() => false);
    if (!isLeft && index + 1 !== at) return unread(reading);
    const holds = (x: number, value: number): boolean => (isLeft ? relation(x, value) : relation(value, x));
    if (inBars === undefined) {
      const values = (bound.startsWith('±') ? [bound.slice(1), `-${bound.slice(1)}`] : [bound]).map(
        reading.valueOf,
      );
      return (x) => values.every((value) => holds(x, value));
    }
    const [high = NaN, low = NaN] = ['+', '-'].map((side) =>
      reading.valueOf(`-(0${shift}) ${side} (${bound})`),
    );
    return (x) => holds(Math.max(x - high, low - x), 0);
  });
  return (x) => links.every((holds) => holds(x));
}
