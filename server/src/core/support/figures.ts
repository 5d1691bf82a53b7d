import type { Word } from './words';

const SCALES = [1, 100, 1e3, 1e6, 1e9].flatMap((scale) => [scale, 1 / scale]);
const RESULT_SIGN = /(?:=|≈|\\approx)[^\p{L}\d]{0,8}$/u;
/** With more of them, nearly any figure follows from two by chance. */
const MOST_OPERANDS = 12;
const LARGEST_COUNT = 12;
/** A date or a measure. Not a small count, which a reader may have made, an ordinal, or a part of a name. */
export function isExact({ kind, value = 0, start, end }: Word, text: string): boolean {
  if (kind !== 'number')
    return kind !== 'word' && kind !== 'name' && kind !== 'filler' && kind !== 'negation';
  const isPart =
    /[\p{L}/]/u.test(text.charAt(start - 1)) ||
    /\d[a-z]{2}$/.test(text.slice(start, end)) ||
    text.charAt(end) === '/';
  return !isPart && (value > LARGEST_COUNT || !Number.isInteger(value));
}

/** Whether a figure is one of these values, rounded or on another scale: 1.2 million for 1,234,567. */
export function restates(figure: Word, text: string, values: readonly number[]): boolean {
  const { value } = figure;
  if (value === undefined || figure.kind === 'year' || value === 0) return false;
  const error = roundingOf(figure, text);
  const isScaled = /^ ?(?:thousand|[mb]illion|[kmb]n?\b)/i.test(text.slice(figure.end, figure.end + 10));
  const scales = isScaled || figure.kind === 'percent' || value >= 1000 ? SCALES : [1];
  return values.some((given) => scales.some((scale) => Math.abs(given * scale - value) <= error));
}

/** Whether it is the result of a written calculation, or follows in one step from the latest of these figures. */
export function isComputed(figure: Word, text: string, known: readonly number[]): boolean {
  const { value } = figure;
  if (value === undefined) return false;
  if (RESULT_SIGN.test(text.slice(Math.max(0, figure.start - 16), figure.start))) return true;
  const error = roundingOf(figure, text);
  const operands = [...new Set(known)].slice(-MOST_OPERANDS);
  const resultsOf = (a: number, b: number): number[] =>
    figure.kind === 'percent'
      ? [(100 * a) / b, (100 * Math.abs(a - b)) / b, a + b, a - b]
      : [a + b, a - b, a * b, a / b, (a + b) / 2, (a * b) / 100];
  const mustMatch = figure.kind === 'year' || (Number.isInteger(value) && value < 10);
  const fits = (result: number): boolean => Math.abs(result - value) <= (mustMatch ? 1e-9 : error);
  return operands.some((a, at) => operands.some((b, other) => at !== other && resultsOf(a, b).some(fits)));
}

/** Half a unit of its last digit. Zeros at the end of a large figure are taken for rounding. */
function roundingOf({ start, end, value = 0 }: Word, text: string): number {
  const decimals = /\.(\d+)/.exec(text.slice(start, end))?.[1]?.length;
  if (decimals !== undefined) return 0.5 / 10 ** decimals;
  const zeros = value >= 100 ? (/0*$/.exec(String(value))?.[0].length ?? 0) : 0;
  return Math.max(0.4999, Math.min(0.5 * 10 ** zeros, value / 20));
}
