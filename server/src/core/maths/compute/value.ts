import Complex from 'complex.js';
import Fraction from 'fraction.js';

/** Exact where it can be: a `number` or a `Complex` is a floating-point approximation. */
export type Scalar = Fraction | number | Complex;

/** An array is a tuple or a vector; an array of arrays is a matrix. */
export type Value = Scalar | readonly Value[];

/** Floating-point values within this relative distance count as equal. */
const TOLERANCE = 1e-9;

export function isList(value: Value | null | undefined): value is readonly Value[] {
  return Array.isArray(value);
}

/** NaN for anything but a real number. */
export function toReal(value: Value | null | undefined): number {
  if (typeof value === 'number') return value;
  if (!(value instanceof Fraction)) return NaN;
  // `valueOf` multiplies and divides, even for a whole number.
  return value.d === 1n && value.s === 1n ? Number(value.n) : value.valueOf();
}

export function toComplex(value: Scalar): Complex {
  return value instanceof Complex ? value : new Complex(toReal(value), 0);
}

export function toInteger(value: Value | null | undefined): bigint | null {
  if (value instanceof Fraction) return value.d === 1n ? value.s * value.n : null;
  if (typeof value !== 'number' || Math.abs(value) > 1e12) return null;
  return nearlyEqual(value, Math.round(value)) ? BigInt(Math.round(value)) : null;
}

/** The result of a floating-point operation, or null where it has none. */
export function approximate(result: number | Complex): Scalar | null {
  if (typeof result === 'number') return Number.isFinite(result) ? result : null;
  if (!result.isFinite()) return null;
  return Math.abs(result.im) <= 1e-12 * Math.abs(result.re) ? result.re : result;
}

export function nearlyEqual(a: number, b: number, tolerance = TOLERANCE): boolean {
  return Number.isFinite(a - b) && Math.abs(a - b) <= tolerance * Math.max(1, Math.abs(a), Math.abs(b));
}

export function sameValue(a: Value, b: Value): boolean {
  // Fractions are in lowest terms, and `equals` would multiply them out.
  if (a instanceof Fraction && b instanceof Fraction) return a.n === b.n && a.d === b.d && a.s === b.s;
  if (isList(a) || isList(b)) {
    if (!isList(a) || !isList(b) || a.length !== b.length) return false;
    return a.every((item, index) => sameValue(item, b[index] as Value));
  }
  const [x, y] = [toComplex(a), toComplex(b)];
  // Floating point leaves a little where terms cancel, but a tiny value that is written out, as in physics, is meant.
  const isExact = [a, b].some((value) => value instanceof Fraction && value.n !== 0n);
  return x.sub(y).abs() <= TOLERANCE * Math.max(x.abs(), y.abs(), isExact ? 0 : 1e-3);
}
