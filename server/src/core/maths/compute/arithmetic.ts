import Complex from 'complex.js';
import Fraction from 'fraction.js';
import { approximate, isList, toComplex, toInteger, toReal, type Scalar, type Value } from './value';

/** Null is "no value": undefined, like `1/0`, or too large to work out quickly, like `9^{9^9}`. */
export type Result = Value | null;

/** Exact values may have this many bits, which is about 1,200 digits. */
const MOST_BITS = 4096;
const LARGEST_DENOMINATOR = 10n ** 60n;
const HIGHEST_MATRIX_POWER = 12n;
const LARGEST_MATRIX = 4;
const MINUS_ONE = new Fraction(-1);
const LARGEST = 1n << BigInt(MOST_BITS);

export function add(a: Result, b: Result): Result {
  if (a === null || b === null) return null;
  if (typeof a === 'number' && typeof b === 'number') return approximate(a + b);
  if (isList(a) || isList(b)) {
    return isList(a) && isList(b) && a.length === b.length
      ? listOf(a.map((item, index) => add(item, b[index] ?? null)))
      : null;
  }
  if (a instanceof Fraction && b instanceof Fraction) return bounded(a.add(b));
  return approximate(isComplex(a, b) ? toComplex(a).add(toComplex(b)) : toReal(a) + toReal(b));
}

export function negate(value: Result): Result {
  return value instanceof Fraction ? value.neg() : multiply(value, MINUS_ONE);
}

export function subtract(a: Result, b: Result): Result {
  return add(a, negate(b));
}

export function multiply(a: Result, b: Result): Result {
  if (a === null || b === null) return null;
  if (isList(a)) return isList(b) ? multiplyLists(a, b) : listOf(a.map((item) => multiply(item, b)));
  if (isList(b)) return multiply(b, a);
  if (a instanceof Fraction && b instanceof Fraction) return bounded(a.mul(b));
  return approximate(isComplex(a, b) ? toComplex(a).mul(toComplex(b)) : toReal(a) * toReal(b));
}

export function divide(a: Result, b: Result): Result {
  if (b === null || isList(b)) return null;
  if (b instanceof Fraction) return b.n === 0n ? null : multiply(a, b.inverse());
  return multiply(a, approximate(typeof b === 'number' ? 1 / b : b.inverse()));
}

export function power(base: Result, exponent: Result): Result {
  if (isList(base)) return matrixPower(base, toInteger(exponent));
  if (base === null || exponent === null || isList(exponent)) return null;
  if (isComplex(base, exponent)) return approximate(toComplex(base).pow(toComplex(exponent)));
  if (base instanceof Fraction && exponent instanceof Fraction) {
    if (base.n === 0n) return exponent.gt(0) ? base : null;
    const rooted = exactRoot(base, exponent.d);
    if (rooted) return exactPower(rooted, exponent.s * exponent.n);
  }
  const [x, y] = [toReal(base), toReal(exponent)];
  if (x >= 0 || Number.isInteger(y)) return approximate(x ** y);
  // The cube root of -8 is -2, not the principal complex root.
  const hasRealRoot = exponent instanceof Fraction && exponent.d % 2n === 1n;
  if (hasRealRoot) return approximate((exponent.n % 2n === 1n ? -1 : 1) * (-x) ** y);
  return approximate(y === 0.5 ? new Complex(0, Math.sqrt(-x)) : new Complex(x, 0).pow(y));
}

export function listOf(items: readonly Result[]): Result {
  return items.every((item) => item !== null) ? items : null;
}

export function total(items: readonly Result[]): Result {
  return items.length > 0 ? items.reduce(add) : new Fraction(0);
}

function isComplex(a: Scalar, b: Scalar): boolean {
  return a instanceof Complex || b instanceof Complex;
}

/** Reducing fractions with long denominators is slow, so they become floating point. */
function bounded(value: Fraction): Scalar | null {
  if (value.d < LARGEST_DENOMINATOR) return value.n < LARGEST ? value : null;
  const rounded = value.valueOf();
  return rounded === 0 ? null : approximate(rounded);
}

function exactPower(base: Fraction, exponent: bigint): Scalar | null {
  const size = exponent < 0n ? -exponent : exponent;
  if (base.n === base.d) return size % 2n === 0n ? base.abs() : base;
  const bits = (base.n > base.d ? base.n : base.d).toString(2).length - 1;
  if (Number(size) * bits > MOST_BITS) return null;
  if (base.d > 1n && Number(size) * bits > MOST_BITS / 16)
    return approximate(base.valueOf() ** Number(exponent) || NaN);
  const raised = new Fraction((base.s * base.n) ** size, base.d ** size);
  return bounded(exponent < 0n ? raised.inverse() : raised);
}

function exactRoot(value: Fraction, degree: bigint): Fraction | null {
  if (degree === 1n) return value;
  if (degree > 64n || (value.s < 0n && degree % 2n === 0n)) return null;
  const [top, bottom] = [value.n, value.d].map((part) => {
    const root = toInteger(Number(part) ** (1 / Number(degree)));
    return root !== null && root ** degree === part ? root : null;
  });
  return top && bottom ? new Fraction(value.s * top, bottom) : null;
}

/** A matrix times a matrix or a vector. Two vectors could mean a dot or a cross product, so they have no value here. */
function multiplyLists(a: readonly Value[], b: readonly Value[]): Result {
  if (!a.every(isList)) return null;
  return listOf(
    a.map((row) =>
      row.length === b.length ? total(row.map((item, index) => multiply(b[index] ?? null, item))) : null,
    ),
  );
}

function matrixPower(matrix: readonly Value[], exponent: bigint | null): Result {
  if (exponent === null || exponent < 2n || exponent > HIGHEST_MATRIX_POWER || matrix.length > LARGEST_MATRIX)
    return null;
  return Array.from({ length: Number(exponent) - 1 }).reduce<Result>(
    (product) => multiply(product, matrix),
    matrix,
  );
}

export function dotProduct(a: readonly Value[], b: readonly Value[]): Result {
  return a.length === b.length ? total(a.map((item, index) => multiply(item, b[index] ?? null))) : null;
}

export function crossProduct(a: readonly Value[], b: readonly Value[]): Result {
  if (a.length !== 3 || b.length !== 3) return null;
  const term = (i: number, j: number): Result => multiply(a[i % 3] ?? null, b[j % 3] ?? null);
  return listOf([1, 2, 3].map((i) => subtract(term(i, i + 1), term(i + 1, i))));
}
