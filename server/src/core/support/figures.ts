import type { Span } from '../text/span';
import type { Word, WordKind } from './words';

/** A table may count in these, and say so only in its heading. */
const TABLE_SCALES = [1, 1e3, 1e6, 1e9];
/** In seconds. */
const MONTH = 2_629_800;
const CONVERSION_ERROR = 0.02;
/** A figure for one period may be restated for another. */
const PERIODS = [4, 7, 12, 52, 365];
const FOR_A_PERIOD =
  /^(?: \w+){0,3} ?(?:(?:\/|per |a |each |every )(?:year|yr|month|week)|annual|yearly|monthly)/i;
const RESULT_SIGN = /(?:=|≈|\\approx)[^\p{L}\d]{0,8}$/u;
/** With more of them, nearly any figure follows from two by chance. */
const MOST_OPERANDS = 12;
const LARGEST_COUNT = 12;
const EXACT_KINDS = new Set<WordKind>(['year', 'month', 'time', 'percent', 'money']);
/** A date or a measure. Not a small count, which a reader may have made, an ordinal, or a part of a name. */
export function isExact(word: Word, text: string): boolean {
  const { kind, start, end } = word;
  if (kind !== 'number') return EXACT_KINDS.has(kind);
  const isPart =
    /(?:\p{L}-?|\/|\d\.)$/u.test(text.slice(Math.max(0, start - 2), start)) ||
    /\d[a-z]{2}$/.test(text.slice(start, end)) ||
    text.charAt(end) === '/';
  return !isPart && !isSmallCount(word);
}

export function isSmallCount(word: Word): boolean {
  return word.kind === 'number' && Number.isInteger(amountOf(word)) && amountOf(word) <= LARGEST_COUNT;
}

/** Whether a figure is one of these, rounded, on another scale or in another unit: 1.2 million for 1,234,567. */
export function restates(figure: Word, text: string, given: readonly Word[]): boolean {
  const { value, kind, scale = 1 } = figure;
  if (!value) return false;
  if (kind === 'year' && text[figure.end] === 's')
    return given.some(({ value: year = NaN }) => year >= value && year < value + 10);
  const [amount, error] = [amountOf(figure), kind === 'year' ? 0 : roundingOf(figure, text) * scale];
  return given.some((other) => {
    const [own, theirs] = [figure.unit?.dimension, other.unit?.dimension];
    if (own?.[0] === '°' && theirs?.[0] === '°' && own !== theirs)
      return Math.abs(inCelsius(figure) - inCelsius(other)) < 1;
    const ratio = unitRatio(other, figure);
    if (ratio !== 1)
      return Math.abs(amountOf(other) * ratio - amount) <= Math.max(error, amount * CONVERSION_ERROR);
    const isShare = kind === 'percent' && other.kind === 'number';
    const scales = isShare ? [1, 100] : figure.scale && !other.scale ? TABLE_SCALES : [1];
    return scales.some((each) => Math.abs(amountOf(other) * each - amount) <= error);
  });
}

/** How many of the second's unit make one of the first's. It is 1 unless both measure the same thing. */
export function unitRatio({ unit: from }: Word, { unit: to }: Word): number {
  if (!from || !to) return 1;
  const [a, b] = [from, to].map(({ dimension, sizes: [size = 1] }) =>
    dimension === 'calendar' ? { dimension: 'time', size: size * MONTH } : { dimension, size },
  );
  return a && a.dimension === b?.dimension ? a.size / b.size : 1;
}

/** Whether it is the result of a written calculation, or follows in one step from the latest of these figures. */
export function isComputed(figure: Word, text: string, known: readonly Word[]): boolean {
  const { value, kind, scale = 1 } = figure;
  if (value === undefined) return false;
  if (RESULT_SIGN.test(text.slice(Math.max(0, figure.start - 16), figure.start))) return true;
  const operands = [...new Map(known.map((word) => [amountOf(word), word])).values()].slice(-MOST_OPERANDS);
  const mustMatch = kind === 'year' || (Number.isInteger(value) && value < 10);
  const error = mustMatch ? 1e-9 : roundingOf(figure, text);
  // The operands may leave their scale to a heading.
  const fits = (result: number): boolean =>
    [1, scale].some((each) => Math.abs(result / each - value) <= error);
  const resultsOf = (first: Word, second: Word): number[] => {
    const [a, b] = [amountOf(first), amountOf(second)];
    if (kind === 'percent') return [(100 * a) / b, (100 * Math.abs(a - b)) / b, a + b, a - b];
    if (first.kind === 'year' && second.kind === 'year') return [a - b, a - b - 1];
    if (second.kind === 'percent' && first.kind !== 'percent')
      return [b, 100 + b, 100 - b].map((share) => (a * share) / 100);
    return [a + b, a - b, a * b, a / b, (a + b) / 2];
  };
  const periods = FOR_A_PERIOD.test(text.slice(figure.end, figure.end + 30)) ? PERIODS : [];
  return operands.some(
    (a) =>
      periods.some((times) => fits(amountOf(a) * times) || fits(amountOf(a) / times)) ||
      operands.some((b) => a !== b && resultsOf(a, b).some(fits)),
  );
}

export function amountOf({ value = NaN, scale = 1 }: Word): number {
  return value * scale;
}

export function withUnit({ start, end, unit }: Word): Span {
  return { start, end: unit?.end ?? end };
}

export function figuresAmong(words: readonly Word[]): Word[] {
  return words.filter(({ value }) => value !== undefined);
}

function inCelsius(word: Word): number {
  return word.unit?.dimension === '°F' ? (amountOf(word) - 32) / 1.8 : amountOf(word);
}

/** Half a unit of its last digit. Zeros at the end of a large figure are taken for rounding. */
function roundingOf({ start, end, value = 0 }: Word, text: string): number {
  const decimals = /\.(\d+)/.exec(text.slice(start, end))?.[1]?.length;
  if (decimals !== undefined) return 0.5 / 10 ** decimals;
  const zeros = value >= 100 ? (/0*$/.exec(String(value))?.[0].length ?? 0) : 0;
  return Math.max(0.4999, Math.min(0.5 * 10 ** zeros, value / 20));
}
