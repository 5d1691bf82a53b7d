import Fraction from 'fraction.js';
import type { Expression } from '../expression';
import { evaluate, type Scope } from './evaluate';
import { toInteger } from './value';

/** Splits `a mod m` into its parts; any other expression has no modulus. */
export function withoutModulus(expression: Expression): { bare: Expression; modulus: Expression | null } {
  const [bare, modulus] =
    expression.kind === 'operation' && expression.name === 'mod' ? expression.operands : [];
  return bare && modulus ? { bare, modulus } : { bare: expression, modulus: null };
}

export function hasModulus(expression: Expression): boolean {
  return expression.kind === 'operation' && expression.name === 'mod';
}

/** The least residue, also of powers such as `7^{2024}` that are too large to work out. Fractions are inverses. */
export function residue(expression: Expression, modulus: bigint, scope: Scope = {}): bigint | null {
  const reduce = (value: bigint): bigint => ((value % modulus) + modulus) % modulus;
  const value = evaluate(expression, scope);
  if (value instanceof Fraction) {
    const inverse = inverseOf(value.d, modulus);
    return inverse === null ? null : reduce(value.s * value.n * inverse);
  }
  if (value !== null) return null;
  const combine = (parts: (bigint | null)[], join: (a: bigint, b: bigint) => bigint): bigint | null =>
    parts.every((part) => part !== null) ? reduce(parts.reduce(join)) : null;
  if (expression.kind === 'sum') {
    const terms = expression.terms.map(({ sign, operand }) => {
      const term = residue(operand, modulus, scope);
      return term === null || sign === '+' ? term : sign === '-' ? -term : null;
    });
    return combine(terms, (a, b) => a + b);
  }
  if (expression.kind === 'product') {
    const factors = expression.factors.map(({ operator, operand }) =>
      operator === 'times' || operator === 'beside' ? residue(operand, modulus, scope) : null,
    );
    return combine(factors, (a, b) => a * b);
  }
  const [base, exponent] = expression.kind === 'operation' ? expression.operands : [];
  if (expression.kind !== 'operation' || !base) return null;
  if (expression.name === 'group') return residue(base, modulus, scope);
  if (expression.name !== 'power' || !exponent) return null;
  const [reduced, times] = [residue(base, modulus, scope), toInteger(evaluate(exponent, scope))];
  return reduced === null || times === null || times < 0n ? null : powerModulo(reduced, times, modulus);
}

function powerModulo(base: bigint, exponent: bigint, modulus: bigint): bigint {
  return Array.from(exponent.toString(2)).reduce(
    (result, bit) => (result * result * (bit === '1' ? base : 1n)) % modulus,
    1n,
  );
}

function inverseOf(value: bigint, modulus: bigint): bigint | null {
  let [remainder, next, coefficient, nextCoefficient] = [value % modulus, modulus, 1n, 0n];
  while (next !== 0n) {
    const quotient = remainder / next;
    [remainder, next] = [next, remainder - quotient * next];
    [coefficient, nextCoefficient] = [nextCoefficient, coefficient - quotient * nextCoefficient];
  }
  return remainder === 1n ? coefficient : null;
}
