import { toReal } from '../compute/value';
import { isBalanced } from './brackets';
import { readFigure, type Figure } from './figures';
import { currencyOf, isUnit, scalesBetween } from './measures';

/** A number with the words around it. */
export interface Quantity {
  /** As written, before its scale word. */
  readonly figure: Figure;
  /** What "million" or "k" stands for; 1 without such a word. */
  readonly scale: number;
  /** Empty if none is written. */
  readonly unit: string;
  /** The hours of "2 hours 30 minutes", whose figure is in minutes. */
  readonly largerUnit?: string;
}

export const SCALES: readonly (readonly [words: string, size: number])[] = [
  ['dozens?', 12],
  ['hundred', 100],
  ['thousands?|[Tt]ausend|mille|ribu|тыс(?:яч[аи]?|\\.)?|千', 1e3],
  ['[万萬만]', 1e4],
  ['lakhs?|lacs?', 1e5],
  [
    '[Mm]illion(?:s|en)?|mill(?:ón|ones)|milh(?:ão|ões)|milion[ei]|juta|млн|миллион(?:а|ов)?|Mio\\.?|mn|百万',
    1e6,
  ],
  ['crores?', 1e7],
  ['[亿億억]', 1e8],
  ['[Bb]illions?|[Mm]illiard(?:s|en?)?|млрд|Mrd\\.?|bn', 1e9],
  ['[Tt]rillions?|tn', 1e12],
];
/** Pattern source for a word that multiplies the number before it. */
export const SCALE_WORD = `(?:${SCALES.map(([words]) => words).join('|')})(?![A-Za-zа-я])`;

const LEADING_SCALES = SCALES.map(
  ([words, size]) => [new RegExp(`^(?:${words})(?![A-Za-zа-я米克瓦]) ?`), size] as const,
);
/** After a sum of money, as in "$5M". */
const MONEY_SCALES = new Map(
  Object.entries({
    k: 1e3,
    K: 1e3,
    m: 1e6,
    M: 1e6,
    MM: 1e6,
    B: 1e9,
    T: 1e12,
  }),
);
const MONEY = /^([-+]?) ?((?:US|R)?\$|[€£¥₹]|(?:USD|EUR|GBP|INR|Rs\.?|Rp\.?|RMB)(?= ?\d)) ?/;
/** Where a number may end and its unit begin. */
const BOUNDARY = /(?<=[\d})π¼-¾²³⁰-⁹]|\\pi) ?(?=[\p{L}%°‰€£¥₹/]|\\(?:mu|Omega|frac))/gu;
const TWO_PARTS = /^(\d+) ?([a-z]+|['′])(?:,| and)? ?(\d[\d.]* ?(?:[a-z]+|["″]).{0,40})$/;
const PRIMES = new Map(Object.entries({ "'": 'ft', '′': 'ft', '"': 'inch', '″': 'inch' }));

/** Null for a formula with variables, and for anything else that is not one amount. */
export function readQuantity(text: string, problem: string): Quantity | null {
  const [money, sign = '', symbol = ''] = MONEY.exec(text) ?? [];
  const amount = money ? sign + text.slice(money.length) : text;
  const currency = currencyOf(symbol);
  // The reader would take the sign into the value, and the bare number is wanted too.
  const alone =
    /[%°]$/.test(amount) && !/(?:sin|cos|tan|cot|sec|csc)/.test(amount) ? null : readFigure(amount);
  if (alone) return { figure: alone, scale: 1, unit: currency };
  for (const { index, 0: space } of amount.matchAll(BOUNDARY)) {
    const [number, rest] = [amount.slice(0, index), amount.slice(index + space.length)];
    const words = isBalanced(number) ? readWords(rest, space === '', currency, problem) : null;
    const figure = words && readFigure(number);
    if (!words || !figure) continue;
    const isMeasure =
      figure.isMeasure || (figure.place !== null && (words.scale >= 1e3 || words.unit === '%'));
    return { ...words, figure: { ...figure, isMeasure } };
  }
  return inParts(amount, problem);
}

function readWords(
  text: string,
  isGlued: boolean,
  currency: string,
  problem: string,
): Omit<Quantity, 'figure'> | null {
  const isAmbiguous = isGlued && text.length === 1 && !currency && isVariable(text, problem);
  if (isAmbiguous) return null;
  const short = currency || (isGlued && text === 'k') ? MONEY_SCALES.get(text) : undefined;
  if (short) return { scale: short, unit: currency };
  const [word, scale = 1] = LEADING_SCALES.find(([pattern]) => pattern.test(text)) ?? [];
  const unit = spelled(word ? text.replace(word, '') : text);
  if (unit !== '' && !isUnit(unit, isGlued && !word)) return null;
  return { scale, unit: currency && !currencyOf(unit) ? `${currency} ${unit}`.trim() : unit };
}

/** LaTeX's ways with units, in plain characters. */
function spelled(unit: string): string {
  return unit
    .replace(/^\\frac ?\{([^{}]*)\} ?\{((?:[^{}]|\{[^{}]*\})*)\}$/, '$1/$2')
    .replace(/(?:\\mu|µ|μ) ?/g, 'μ')
    .replace(/ ?\\Omega/g, 'Ω')
    .replace(/\\cdot|[·⋅*]/g, ' ')
    .replace(/° ?(?:([CF])(?:elsius|ahrenheit)?)\b/g, '°$1')
    .replace(/[⁻¹²³⁴]+/g, (raised) => `^${raised.normalize('NFKD').replace('−', '-')}`)
    .replace(/ ?\^ ?\{? ?(-?\d) ?\}?/g, '^$1')
    .replace(/[().]/g, ' ')
    .replace(/ +/g, ' ')
    .trim();
}

/** The "m" of "Simplify 2m + 5m", but not that of "a plank of 18m" or "the length in m". */
function isVariable(letter: string, problem: string): boolean {
  if (!/[A-Za-z]/.test(letter)) return false;
  const alone = String.raw`(?<![\p{L}\\'’°/]|\d ?|\bin |\{ ?|\()${letter}`;
  const inTerm = String.raw`\d${letter}(?= ?[-+=)])|[-+=] ?\d+${letter}|[({]${letter}(?= ?[-+^])`;
  return new RegExp(String.raw`(?:${alone}|${inTerm})(?![\p{L}'’])`, 'u').test(problem);
}

/** "2 hours 30 minutes", in its smallest unit. */
function inParts(text: string, problem: string): Quantity | null {
  const [, count, large = '', rest = ''] = TWO_PARTS.exec(text) ?? [];
  const small = count ? readQuantity(rest.replace(/["″]$/, ' inch'), problem) : null;
  const unit = large === 'h' && small?.unit === 'm' ? 'min' : (small?.unit ?? '');
  const ratio = small && scalesBetween(PRIMES.get(large) ?? large, unit)?.[0];
  if (!small || !ratio || ratio <= 1) return null;
  return {
    ...small,
    unit,
    largerUnit: PRIMES.get(large) ?? large,
    figure: { ...small.figure, value: Number(count) * ratio + toReal(small.figure.value) },
  };
}
