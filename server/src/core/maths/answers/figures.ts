import Fraction from 'fraction.js';
import { isList, toComplex, toReal, type Value } from '../compute/value';
import { anyOf, type Comparison, type Setting } from './comparison';
import { areEqual, constantOf } from './formulas';

/** A number, with how finely it was written. */
export interface Figure {
  readonly value: Value;
  /** The worth of its last digit; null for an exact form such as 1/3 or √2. */
  readonly place: number | null;
  /** It is written as measurements are, and not as counts: with decimals, a power of ten, a scale word or in percent. */
  readonly isMeasure: boolean;
}

const DECIMAL =
  /^([-+]?) ?(\d*)(?:\.(\d+))?(?: ?(?:[×x*·]|\\times|\\cdot) ?10 ?\^ ?[{(]?([-+]?\d{1,3})[})]?)?$/;
/** A decimal this long is a number printed by a program, not a rounding that someone chose. */
const FULL_PRECISION = 12;
/** Rounding to three digits moves no number by more than this share. */
const SLIGHT = 0.005;
const GROSS = 0.1;
const NOISE = 1e-9;
const ASKS_FOR_EXACT =
  /\b(?:(?:common|simplified|reduced|improper|as a) fraction|simplest (?:\w+ )?form|lowest terms|exact (?:value|form|answer)|in terms of)\b/i;
const ASKS_FOR_ROUNDED =
  /\b(?:round(?:ed)?|nearest|approximate(?:ly)?|estimate|decimal places?|significant)\b/i;
const NEAREST = /\bnearest (ten|hundred|thousand|million)\b(?![ -]thousand)/;
const PLACES: Readonly<Record<string, number>> = { ten: 10, hundred: 100, thousand: 1e3, million: 1e6 };

export function readFigure(text: string): Figure | null {
  const [, sign = '', whole = '', decimals = '', exponent] = DECIMAL.exec(text) ?? [];
  if (whole + decimals === '') {
    const value = constantOf(text);
    return value === null ? null : { value, place: null, isMeasure: false };
  }
  const power = Number(exponent ?? 0) - decimals.length;
  const value = new Fraction(BigInt(sign + whole + decimals)).mul(new Fraction(10).pow(power));
  if (decimals !== '' && (whole + decimals).replace(/^0+/, '').length >= FULL_PRECISION) {
    // 0.043000000000000003 is how floating point prints 0.043.
    const short = toReal(value).toPrecision(FULL_PRECISION);
    const isNoise = /^[^e]*\.\d*0000$/.test(short) && /(?:0{6}|9{6})\d{1,2}$/.test(decimals);
    return isNoise
      ? readFigure(short.replace(/\.?0+$/, ''))
      : { value: toReal(value), place: null, isMeasure: true };
  }
  return { value, place: 10 ** power, isMeasure: decimals !== '' || exponent !== undefined };
}

export function scaled(figure: Figure, factor: number): Figure {
  const { value, place } = figure;
  if (factor === 1 || isList(value)) return figure;
  const product =
    value instanceof Fraction && Number.isInteger(factor)
      ? value.mul(BigInt(factor))
      : toComplex(value).mul(factor);
  return {
    ...figure,
    value: product instanceof Fraction || product.im !== 0 ? product : product.re,
    place: place === null ? null : place * Math.abs(factor),
  };
}

export function compareFigures(
  answer: Figure,
  reference: Figure,
  { problem, tolerance }: Setting,
): Comparison {
  if (areEqual(answer.value, reference.value)) return 'same';
  const [given, expected] = [toReal(answer.value), toReal(reference.value)];
  if (!Number.isFinite(given - expected)) return 'different';
  if (tolerance > 0 && Math.abs(given - expected) <= (tolerance + NOISE) * Math.abs(expected)) return 'close';
  if (reference.place === null && !reference.isMeasure && ASKS_FOR_EXACT.test(problem)) return 'different';
  const isRoundedOnRequest = answer.place !== null || ASKS_FOR_ROUNDED.test(problem);
  return anyOf([
    asRounding(toAskedPlace(reference, problem), answer, reference.isMeasure && isRoundedOnRequest),
    asRounding(withRoundZeros(toAskedPlace(answer, problem), reference), reference, false),
  ]);
}

/**
 * Whether the coarse figure is the fine one, rounded. A rough one may be a coincidence, unless it is `trusted` to be
 * as fine as was wanted.
 */
function asRounding(coarse: Figure, fine: Figure, isTrusted: boolean): Comparison {
  const { place } = coarse;
  if (place === null || (fine.place ?? 0) >= place * (1 - NOISE)) return 'different';
  const [rounded, value] = [toReal(coarse.value), toReal(fine.value)];
  const gap = Math.abs(rounded - value);
  if (gap > (place / 2) * (1 + NOISE)) return 'different';
  const isHalfway = gap >= (place / 2) * (1 - NOISE);
  if (isHalfway && !coarse.isMeasure && Math.abs(rounded) < Math.abs(value)) return 'different';
  const share = gap / Math.abs(value);
  // A count is seldom meant to stand for 401/4 or 100π.
  if (!coarse.isMeasure && !fine.isMeasure) return share <= SLIGHT ? 'unknown' : 'different';
  const hasTwoDigits = Math.abs(rounded) >= 10 * place * (1 - NOISE);
  if ((share <= SLIGHT && (hasTwoDigits || coarse.isMeasure)) || (hasTwoDigits && isTrusted)) return 'close';
  return (coarse.isMeasure ? share <= GROSS : hasTwoDigits && !isHalfway) ? 'unknown' : 'different';
}

/** "To the nearest thousand" makes the last zeros of a whole number a rounding. */
function toAskedPlace(figure: Figure, problem: string): Figure {
  const place = PLACES[NEAREST.exec(problem)?.[1] ?? ''];
  return place && figure.place === 1 && toReal(figure.value) % place === 0
    ? { ...figure, place, isMeasure: true }
    : figure;
}

/** Against a reference with decimals, 711000 may be rounded to thousands. It keeps three digits. */
function withRoundZeros(answer: Figure, reference: Figure): Figure {
  const zeros = /(?<=\d{3})0+$/.exec(String(toReal(answer.value)))?.[0].length ?? 0;
  const hasDecimals = reference.isMeasure && !Number.isInteger(toReal(reference.value));
  return answer.place === 1 && hasDecimals ? { ...answer, place: 10 ** zeros } : answer;
}
