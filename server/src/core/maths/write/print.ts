import Complex from 'complex.js';
import Fraction from 'fraction.js';
import { isList, toReal, type Value } from '../compute/value';
import { greekLetters } from '../read/notation';

/** A value for a message: exact where that is short, otherwise to six significant digits. */
export function printValue(value: Value): string {
  if (isList(value)) return `(${value.map(printValue).join(', ')})`;
  if (value instanceof Complex) return printComplex(value);
  if (typeof value === 'number') return printApproximate(value);
  const places = decimalPlaces(value);
  if (places !== null && value.n < 10n ** 30n) return printDecimal(value, places);
  return isShortFraction(value) ? value.toFraction() : printApproximate(toReal(value));
}

/** Says "about" where the value is rounded. */
export function valueText(value: Value): string {
  return printsExactly(value) ? printValue(value) : `about ${printValue(value)}`;
}

/** A longer one says less than its decimal does. */
function isShortFraction({ n, d }: Fraction): boolean {
  return d < 10_000n && n < 100_000n;
}

/** Whether `printValue` shows all of it. */
export function printsExactly(value: Value): boolean {
  if (isList(value)) return value.every(printsExactly);
  if (value instanceof Complex) return [value.re, value.im].every(printsExactly);
  if (typeof value === 'number')
    return Math.abs(Number(value.toPrecision(6)) - value) <= 1e-12 * Math.max(1, Math.abs(value));
  return (decimalPlaces(value) !== null && value.n < 10n ** 30n) || isShortFraction(value);
}

/** How many decimals write the fraction exactly, or null if it takes more than eight. */
export function decimalPlaces(value: Fraction): number | null {
  for (let places = 0; places <= 8; places++) if (10n ** BigInt(places) % value.d === 0n) return places;
  return null;
}

export function printDecimal(value: Fraction, places: number): string {
  const scaled = value
    .abs()
    .mul(10n ** BigInt(places))
    .round().n;
  const digits = String(scaled).padStart(places + 1, '0');
  const sign = value.s < 0n && scaled > 0n ? '-' : '';
  return sign + (places > 0 ? `${digits.slice(0, -places)}.${digits.slice(-places)}` : digits);
}

function printApproximate(value: number): string {
  return String(Number(value.toPrecision(Math.abs(value) >= 1e6 && Math.abs(value) < 1e12 ? 13 : 6)));
}

function printComplex({ re, im }: Complex): string {
  const imaginary = `${printApproximate(Math.abs(im)).replace(/^1$/, '')}i`;
  if (Math.abs(re) < 1e-12 * Math.abs(im)) return im < 0 ? `-${imaginary}` : imaginary;
  return `${printApproximate(re)} ${im < 0 ? '-' : '+'} ${imaginary}`;
}

const plainForms: readonly [RegExp, string][] = [
  [/\\(?:left|right|displaystyle|[,;!])|\\[()[\]]|&|(?<![\d)])\*\*|\*\*(?![\d(])|<<[^<>]*>>/g, ''],
  [/\\(?:text|mathrm|textbf|mathbf|boxed|operatorname)\s*\{([^{}]*)\}/g, '$1'],
  [/\^\s*(?:\\circ|\{\\circ\})/g, '°'],
  [/\\(?:text|mathrm|textbf|mathbf|boxed|operatorname|quad|begin\{align\w*\*?)\s*\{?/g, ''],
  [/\\begin\{\wmatrix\}([^]*?)\\end\{\wmatrix\}/g, '[$1]'],
  [/\\\\(?<=\[[^\]]{0,200}\\\\)/g, ';'],
  [/(\\[dt]?frac\{[^{}]*\})(\d)/g, '$1{$2}'],
  [/\{,\}/g, ','],
  [/\\[dt]?frac(\d)(\d)/g, '$1/$2'],
];
const symbols: Readonly<Record<string, string>> = {
  times: '×',
  cdot: '·',
  div: '÷',
  pi: 'π',
  pm: '±',
  approx: '≈',
  equiv: '≡',
  le: '≤',
  leq: '≤',
  ge: '≥',
  geq: '≥',
  neq: '≠',
  lfloor: '⌊',
  rfloor: '⌋',
  lceil: '⌈',
  rceil: '⌉',
  pmod: 'mod ',
  bmod: 'mod',
  angle: '∠',
};
const MARKUP = /[\\{}$&]|\*\*|<</;
const LONGEST_QUOTE = 90;

/** Written maths without its LaTeX, for messages that are shown as plain text. */
export function plainMaths(written: string): string {
  const text = (MARKUP.test(written) ? withoutMarkup(written) : written)
    .replace(/\s{2,}|[^\S ]/g, ' ')
    .trim();
  return text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE - 1)}…` : text;
}

function withoutMarkup(written: string): string {
  let text = plainForms.reduce((result, [pattern, plain]) => result.replace(pattern, plain), written);
  const bracket = (inside: string): string =>
    /^(?:[\w.!]+|√?\w+)$/.test(inside.trim()) ? inside.trim() : `(${inside.trim()})`;
  // From the innermost braces outwards.
  for (let before = ''; before !== text && /[{\\]/.test(text);) {
    before = text;
    text = text
      .replace(/(\d)(\\[dt]?frac)/g, '$1 $2')
      .replace(
        /\\[dt]?frac\s*\{([^{}]*)\}\s*\{([^{}]*)\}/g,
        (_, top: string, bottom: string) => `${bracket(top)}/${bracket(bottom)}`,
      )
      .replace(/\\[dt]?binom\s*\{([^{}]*)\}\s*\{([^{}]*)\}/g, 'C($1, $2)')
      .replace(
        /(\\sqrt|[_^])\s*\{([^{}]*)\}/g,
        (_, mark: string, inside: string) => mark.replace('\\sqrt', '√') + bracket(inside),
      );
  }
  return text
    .replace(/(?<!\\)\$(?!\d)/g, '')
    .replace(/\\([a-zA-Z]+|[$%])/g, (_, name: string) => symbols[name] ?? greekLetters.get(name) ?? name)
    .replace(/[{}\\]/g, '');
}
