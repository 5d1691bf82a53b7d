import Fraction from 'fraction.js';
import { textAt, type TextEdit } from '../../text/span';
import { divide, multiply } from '../compute/arithmetic';
import { evaluate } from '../compute/evaluate';
import { isList, toReal, type Value } from '../compute/value';
import {
  childrenOf,
  hasOperation,
  isPlainNumber,
  partsOf,
  soleLiteral,
  withoutUnit,
  type Expression,
  type Literal,
} from '../expression';
import { decimalPlaces, printDecimal } from './print';

export interface Rewrite extends TextEdit {
  /** The number that is replaced and what it now says, where the edit is to one number. */
  readonly change: { readonly literal: Literal; readonly value: Fraction } | null;
}

/** Makes a plain number state another value, in the style that it was written in. Null if it cannot. */
export function restate(side: Expression, text: string, value: Value): Rewrite | null {
  if (!isPlainNumber(side) || isList(value) || Number.isNaN(toReal(value))) return null;
  const literal = soleLiteral(side);
  if (!literal) return value instanceof Fraction ? restateFraction(withoutUnit(side), text, value) : null;
  // What the literal is multiplied by: -1 for a sign, 1/100 for a percentage.
  const factor = evaluate(side, { replacements: new Map([[literal, new Fraction(1)]]) });
  const digits = divide(value, factor);
  if (digits === null || toReal(digits) >= 0)
    return digits === null ? null : rewriteLiteral(literal, text, digits);
  const unsigned = rewriteLiteral(literal, text, multiply(digits, new Fraction(-1)) ?? digits);
  if (!unsigned) return null;
  // The sign changes too. A currency mark may stand between it and the digits.
  const isNegative = toReal(factor) < 0;
  const start = isNegative
    ? side.span.start
    : literal.span.start -
      (/\\?[$€£]$/.exec(text.slice(Math.max(0, literal.span.start - 2), literal.span.start))?.[0].length ??
        0);
  const between = text.slice(start, literal.span.start).replace(/[-−–]/, '');
  return {
    span: { start, end: literal.span.end },
    newText: `${isNegative ? '' : '-'}${between}${unsigned.newText}`,
    change: null,
  };
}

/**
 * A calculation's value as its result means it. In "32 / 80 * 100 = 40%" the calculation gives the number before the
 * sign, and in "32 / 80 = 40%" the share. Which it is shows in the value that it `had` when the result was written.
 */
export function inScaleOf(result: Expression, value: Value, had: Value = value): Value {
  const ratio = Math.abs(toReal(had) / toReal(evaluate(result)));
  const scale = partsOf(result).find((part) => part.kind === 'operation' && part.name === 'scale');
  const [, factor] = scale ? childrenOf(scale) : [];
  // Likewise "346 * 365 = 126,290 thousand".
  if (factor?.kind === 'literal' && factor.value.gte(1000) && ratio * Math.sqrt(factor.value.valueOf()) < 1)
    return multiply(value, factor.value) ?? value;
  const givesTheNumber = hasOperation(result, 'percent') && ratio > 10;
  return (givesTheNumber ? divide(value, new Fraction(100)) : null) ?? value;
}

/** Writes a value in place of a number, with its separators and at least its decimals. */
export function rewriteLiteral(literal: Literal, text: string, value: Value): Rewrite | null {
  const real = toReal(value);
  if (!(real >= 0) || (typeof value === 'number' && real > 1e15)) return null;
  const exact = value instanceof Fraction ? value : new Fraction(real.toFixed(10));
  const needed = decimalPlaces(exact);
  const isShort = needed !== null && needed <= Math.max(literal.decimals, 4);
  const places = isShort
    ? Math.max(needed, needed === 0 && literal.decimals !== 2 ? 0 : literal.decimals)
    : Math.max(literal.decimals, 2 - Math.min(0, Math.floor(Math.log10(real))));
  const plain = printDecimal(exact, places);
  const separator = /\d(,|\{,\}|,\\! ?|\\,)\d{3}/.exec(textAt(text, literal.span))?.[1];
  const newText = separator
    ? plain.replace(/^\d+/, (whole) => whole.replace(/\B(?=(?:\d{3})+$)/g, () => separator))
    : plain;
  return { span: literal.span, newText, change: { literal, value: new Fraction(plain) } };
}

function restateFraction(side: Expression, text: string, value: Fraction): Rewrite | null {
  if (hasOperation(side, 'percent', 'degrees', 'scale') || value.d > 10n ** 9n) return null;
  const command = /\\[dt]?frac/.exec(textAt(text, side.span))?.[0];
  const fraction =
    value.d === 1n
      ? String(value.n)
      : command
        ? `${command}{${value.n}}{${value.d}}`
        : `${value.n}/${value.d}`;
  // The reader gives a unit to the denominator, as in "5/12 cup".
  const words = /\s[a-z][a-z ]*$/i.exec(textAt(text, side.span))?.[0] ?? '';
  const span = { start: side.span.start, end: side.span.end - words.length };
  return { span, newText: (value.s < 0n ? '-' : '') + fraction, change: null };
}
