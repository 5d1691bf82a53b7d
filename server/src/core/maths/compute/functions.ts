import Complex from 'complex.js';
import Fraction from 'fraction.js';
import { add, divide, multiply, negate, power, total, type Result } from './arithmetic';
import { approximate, isList, toComplex, toInteger, toReal, type Value } from './value';

/** The other conventions by which ambiguous notation can be read. */
export type Convention =
  | 'percent-as-number'
  | 'scale-as-unit'
  | 'mixed-as-product'
  | 'angles-in-degrees'
  | 'degrees-as-radians'
  | 'natural-log'
  | 'binary-log'
  | 'lower-sign'
  | 'left-to-right'
  | 'divide-by-all'
  | 'cross-product';

/** Tells whether a convention is in force. */
export type Reads = (convention: Convention) => boolean;

type Operator = (operands: readonly Value[], reads: Reads) => Result;

const LARGEST_FACTORIAL = 500n;
const HALF = new Fraction(1, 2);
export const RADIANS_PER_DEGREE = Math.PI / 180;

const unary =
  (apply: (value: Value, reads: Reads) => Result): Operator =>
  (operands, reads) =>
    operands.length === 1 ? apply(operands[0] as Value, reads) : null;

const binary =
  (apply: (a: Value, b: Value, reads: Reads) => Result): Operator =>
  (operands, reads) =>
    operands.length === 2 ? apply(operands[0] as Value, operands[1] as Value, reads) : null;

const onIntegers =
  (apply: (integers: bigint[]) => bigint | null): Operator =>
  (operands) => {
    const integers = operands.map(toInteger);
    const result = integers.every((integer) => integer !== null) ? apply(integers) : null;
    return result === null ? null : new Fraction(result);
  };

const trigonometric = (apply: (radians: number) => number): Operator =>
  unary((angle, reads) => {
    const result = apply(toReal(angle) * (reads('angles-in-degrees') ? RADIANS_PER_DEGREE : 1));
    // Floating point gives tan 90° a huge value and sin 180° a tiny one.
    return Math.abs(result) > 1e14 ? null : approximate(Math.abs(result) < 1e-14 ? 0 : result);
  });

const inverseTrigonometric = (apply: (ratio: number) => number): Operator =>
  unary((ratio, reads) =>
    approximate(apply(toReal(ratio)) / (reads('angles-in-degrees') ? RADIANS_PER_DEGREE : 1)),
  );

const rounding = (method: 'floor' | 'ceil'): Operator =>
  unary((value) => {
    if (value instanceof Fraction) return value[method]();
    const integer = toInteger(value) ?? toInteger(Math[method](toReal(value)));
    return integer === null ? null : new Fraction(integer);
  });

const extreme =
  (sign: 1 | -1): Operator =>
  (operands) => {
    const values = operands.flat();
    if (values.length < 2 || values.some((value) => Number.isNaN(toReal(value)))) return null;
    return values.reduce((best, value) => (sign * toReal(value) > sign * toReal(best) ? value : best));
  };

export const trigonometricNames: ReadonlySet<string> = new Set(['sin', 'cos', 'tan', 'cot', 'sec', 'csc']);

export const operators: ReadonlyMap<string, Operator> = new Map<string, Operator>(
  Object.entries({
    pi: () => Math.PI,
    fraction: binary(divide),
    power: binary(power),
    sqrt: unary((value) => power(value, HALF)),
    cbrt: unary((value) => power(value, new Fraction(1, 3))),
    root: binary((value, degree) => power(value, divide(new Fraction(1), degree))),
    exp: unary((value) => (isList(value) ? null : approximate(toComplex(value).exp()))),
    abs: unary(magnitude),
    det: unary((matrix) =>
      isList(matrix) && matrix.length <= 5 && matrix.every(isList) ? determinant(matrix) : null,
    ),
    percent: unary((value, reads) => (reads('percent-as-number') ? value : divide(value, new Fraction(100)))),
    degrees: unary((value, reads) =>
      reads('degrees-as-radians') ? multiply(value, RADIANS_PER_DEGREE) : value,
    ),
    scale: binary((value, factor, reads) => (reads('scale-as-unit') ? value : multiply(value, factor))),
    mixed: ([whole = null, top = null, bottom = null], reads) =>
      reads('mixed-as-product') ? multiply(whole, divide(top, bottom)) : add(whole, divide(top, bottom)),
    floor: rounding('floor'),
    ceil: rounding('ceil'),
    min: extreme(-1),
    max: extreme(1),
    sin: trigonometric(Math.sin),
    cos: trigonometric(Math.cos),
    tan: trigonometric(Math.tan),
    cot: trigonometric((angle) => Math.cos(angle) / Math.sin(angle)),
    sec: trigonometric((angle) => 1 / Math.cos(angle)),
    csc: trigonometric((angle) => 1 / Math.sin(angle)),
    arcsin: inverseTrigonometric(Math.asin),
    arccos: inverseTrigonometric(Math.acos),
    arctan: inverseTrigonometric(Math.atan),
    sinh: unary((value) => approximate(Math.sinh(toReal(value)))),
    cosh: unary((value) => approximate(Math.cosh(toReal(value)))),
    tanh: unary((value) => approximate(Math.tanh(toReal(value)))),
    ln: unary((value) => approximate(Math.log(toReal(value)))),
    log: ([value, base], reads) => {
      const radix =
        base === undefined ? (reads('natural-log') ? Math.E : reads('binary-log') ? 2 : 10) : toReal(base);
      return radix > 0 ? approximate(Math.log(toReal(value)) / Math.log(radix)) : null;
    },
    factorial: onIntegers(([n = -1n]) => fallingProduct(n, n)),
    permutations: onIntegers(([n = -1n, k = -1n]) => fallingProduct(n, k)),
    binomial: onIntegers(([n = -1n, k = -1n]) => binomial(n, k)),
    gcd: onIntegers((all) => (all.length < 2 ? null : all.reduce((a, b) => new Fraction(a).gcd(b).n))),
    lcm: onIntegers((all) => (all.length < 2 ? null : all.reduce((a, b) => new Fraction(a).lcm(b).n))),
    mod: onIntegers(([a = 0n, m = 0n]) => (m > 0n ? ((a % m) + m) % m : null)),
    base: onIntegers(([digits = 0n, base = 0n]) => inBase(digits, base)),
  } satisfies Record<string, Operator>),
);

/** The number that decimal digits stand for in another base, if they are digits of that base. */
export function inBase(digits: bigint, base: bigint): bigint | null {
  const places = Array.from(String(digits), Number).map(BigInt);
  return places.every((digit) => digit < base)
    ? places.reduce((value, digit) => value * base + digit, 0n)
    : null;
}

function fallingProduct(n: bigint, count: bigint): bigint | null {
  if (n < 0n || count < 0n || count > LARGEST_FACTORIAL || n > 10n ** 9n) return null;
  let product = 1n;
  for (let taken = 0n; taken < count; taken++) product *= n - taken;
  return product;
}

function binomial(n: bigint, k: bigint): bigint | null {
  if (n >= 0n && k > n) return 0n;
  const fewer = k < n - k ? k : n - k;
  const [top, bottom] = [fallingProduct(n, fewer), fallingProduct(fewer, fewer)];
  return top === null || bottom === null ? null : top / bottom;
}

function magnitude(value: Value): Result {
  if (isList(value))
    return value.some(isList) ? null : power(total(value.map((item) => multiply(item, item))), HALF);
  return value instanceof Fraction || value instanceof Complex ? value.abs() : Math.abs(value);
}

function determinant(rows: readonly (readonly Value[])[]): Result {
  const [top, ...rest] = rows;
  if (top?.length !== rows.length) return null;
  if (top.length === 1) return top[0] ?? null;
  return top.reduce<Result>((sum, entry, column) => {
    const term = multiply(entry, determinant(rest.map((row) => row.toSpliced(column, 1))));
    return column % 2 === 0 ? add(sum, term) : add(sum, negate(term));
  }, new Fraction(0));
}
