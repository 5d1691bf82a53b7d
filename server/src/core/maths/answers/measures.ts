// The units that follow an answer's number, and what it takes to go from one to another.
import { NUMBER_WORDS } from '../number-words';
import { functionNames } from '../read/notation';
import { unitNamed, type Unit } from '../units';

/** A product of units, such as "km/h", without the words that only describe it. */
interface Measure {
  readonly factors: readonly Factor[];
  /** The stems of the other words, such as "figs" and "of flour". */
  readonly words: readonly string[];
}

interface Factor extends Unit {
  readonly power: number;
}

const CURRENCIES: readonly (readonly [name: string, written: RegExp])[] = [
  ['dollar', /^(?:(?:US)?\$|USD|dollars?|dólares|美元)$/i],
  ['euro', /^(?:€|EUR|euros?)$/i],
  ['sterling', /^(?:£|GBP|sterling)$/],
  ['yen', /^(?:¥|JPY|RMB|yen|yuan|[元円])$/],
  ['rupee', /^(?:₹|INR|Rs\.?|rupees?)$/],
  ['rupiah', /^(?:Rp\.?|rupiah)$/],
];
const RATIOS: readonly (readonly [written: RegExp, dimension: string, size: number])[] = [
  [/^%$/, 'share', 0.01],
  [/^‰$/, 'share', 0.001],
  [/^bps?$/, 'share', 1e-4],
  [/^°$/, 'angle', Math.PI / 180],
  [/^rad(?:ians?)?$/, 'angle', 1],
];
/** Units that we cannot convert. */
const OTHER_SYMBOL =
  /^(?:°[CF]|[NJWVAKCFTHMuΩÅ]|[pnμmkMG](?:[NJWVAKCFTHΩsml]|eV|Hz|Pa)|eV|Hz|Wb|dB|sr|cc|in|l)$/;
/** Glued to a number, other letters are variables. */
const GLUED_LETTER = /^[mshglLNJWVK%°‰€£¥₹]|^[^\p{ASCII}\p{Script=Greek}]/u;
const NOT_A_WORD =
  /^(?:pi|[a-d]{3}|[a-z]?[x-z]{2,3}|or|and|not|plus|minus|than|over|mod|cubed|thirds?|fourths?|fifths?|quarters?|half|halves|(?:six|seven|eigh|nin|ten|hundred|thousand)ths?|factorial)$/;
const SMALL_WORD = /^(?:of|in|a|an|to|de|an?|at|on|sq)$/;
const TERM =
  /(\/|\bper\b|\ban?\b|\beach\b)|\b(sq|square|cubic) |(°[CF]|[%‰°€£¥₹]|[\p{L}\p{M}]+)(?:\^(-?\d)| (squared))?/gu;
const ONLY_TERMS = /^(?:[\p{L}\p{M}%‰°€£¥₹/ ]|(?<=\p{L}{2})['’-](?=\p{L})|\^-?\d(?!\d))+$/u;
const MOST_WORDS = 6;

/** Its name, or empty. */
export function currencyOf(written: string): string {
  return CURRENCIES.find(([, pattern]) => pattern.test(written))?.[0] ?? '';
}

/** Whether what follows a number is its unit or the name of what it counts, and not the rest of a formula. */
export function isUnit(text: string, isGlued: boolean): boolean {
  const names = text.match(/°[CF]|[\p{L}\p{M}]+/gu) ?? [];
  if (!ONLY_TERMS.test(text) || names.length > MOST_WORDS) return false;
  if (isGlued && names[0]?.length === 1 && !GLUED_LETTER.test(text)) return false;
  return names.every((name, index) => {
    if (unitOf(name)) return true;
    if (NOT_A_WORD.test(name) || NUMBER_WORDS.has(name) || functionNames.has(name)) return false;
    if (name === 'squared') return index > 0;
    if (/[^\p{ASCII}\p{Script=Greek}]/u.test(name)) return true;
    if (name.length < 3) return SMALL_WORD.test(name) && index < names.length - 1;
    return /[aeiouy]|^[A-Z]+$/.test(name) && (index > 0 || !isGlued || name.length > 3);
  });
}

/**
 * What an amount in the first unit may be multiplied by to give the second. Empty if they measure different things,
 * and null if we cannot tell.
 */
export function scalesBetween(from: string, to: string): number[] | null {
  if (from === to) return [1];
  const [source, target] = [readMeasure(from), readMeasure(to)];
  if (source.factors.length === 0 || target.factors.length === 0) {
    const [fewer = [], more = []] = [source.words, target.words].sort((a, b) => a.length - b.length);
    return fewer.length > 0 && fewer.every((word) => more.includes(word)) ? [1] : null;
  }
  // "$5" answers "how much a day?" as well as "$5 per day" does.
  const areRates = [source, target].every(({ factors }) => factors.some(({ power }) => power < 0));
  const [left = [], right = []] = [source, target].map(({ factors }) =>
    factors.filter(({ power }) => areRates || power > 0),
  );
  if (dimensionOf(left) === dimensionOf(right))
    return sizesOf(left).flatMap((size) => sizesOf(right).map((other) => size / other));
  if ([from, to].sort().join() === '°,°C' || [from, to].sort().join() === '°,°F') return [1];
  if (/^pounds?,sterling$/.test([from, to].sort().join())) return [1];
  const dimensions = [...source.factors, ...target.factors].map(({ dimension }) => dimension);
  const mayConvert =
    dimensions.length > 2 || dimensions.some((name) => /^(?:calendar|speed|volume|\?)/.test(name));
  return mayConvert ? null : [];
}

/** Whether it has a unit of measure, as opposed to only the name of what is counted. */
export function isMeasured(unit: string): boolean {
  return readMeasure(unit).factors.length > 0;
}

function readMeasure(text: string): Measure {
  const factors: Factor[] = [];
  const words: string[] = [];
  let [sign, shape] = [1, 1];
  for (const [, per, shaped, name, exponent, squared] of text.replace(/basis points?/, 'bp').matchAll(TERM)) {
    if (per) sign = -1;
    if (shaped) shape = shaped === 'cubic' ? 3 : 2;
    if (name === undefined) continue;
    const unit = name === 'in' && /in \p{L}/u.test(text) ? null : unitOf(name);
    if (unit) factors.push({ ...unit, power: sign * shape * Number(exponent ?? (squared ? 2 : 1)) });
    else words.push(name.toLowerCase().replace(/e?s$|e$/, ''));
    shape = 1;
  }
  return { factors, words };
}

function unitOf(name: string): Unit | null {
  const currency = currencyOf(name);
  const [, dimension, size = 1] = RATIOS.find(([written]) => written.test(name)) ?? [];
  const known = unitNamed(currency || (name === 'in' ? 'inch' : name));
  if (known) return known;
  if (currency || dimension) return { dimension: dimension ?? currency, sizes: [size] };
  return OTHER_SYMBOL.test(name) ? { dimension: `?${name}`, sizes: [1] } : null;
}

function dimensionOf(factors: readonly Factor[]): string {
  return factors
    .map(({ dimension, power }) => `${dimension}^${power}`)
    .sort()
    .join();
}

function sizesOf(factors: readonly Factor[]): number[] {
  return factors.reduce(
    (products, { sizes, power }) =>
      products.flatMap((product) => sizes.map((size) => product * size ** power)),
    [1],
  );
}
