// Values for messages, in the form that the trace uses.
import Fraction from 'fraction.js';
import { evaluate } from '../compute/evaluate';
import { sameValue, toReal, type Value } from '../compute/value';
import {
  childrenOf,
  isPlainNumber,
  mantissaOf,
  soleLiteral,
  withoutUnit,
  type Expression,
} from '../expression';
import { readSide } from '../read/whole';
import { decimalPlaces, plainMaths, printsExactly, valueText } from './print';
import { inScaleOf, restate } from './rewrite';

/**
 * With the decimals, separators, percent sign, scale word, denominator or power of ten of a written number. Null if
 * the model is a calculation, and so has no such form.
 */
export function valueLike(value: Value, model: Expression, text: string): string | null {
  const real = toReal(value);
  const mantissa = mantissaOf(model);
  if (!mantissa && !isPlainNumber(model)) return null;
  if (!Number.isFinite(real) || real === 0) return valueText(value);
  if (mantissa) {
    const [digits, exponent] = real.toExponential(Math.min(15, Math.max(2, mantissa.decimals))).split('e');
    return hedged(`${digits} × 10^${Number(exponent)}`, value);
  }
  if (!soleLiteral(model)) return overSameDenominator(value, model) ?? valueText(value);
  const meant = inScaleOf(model, value);
  const rewrite = Math.abs(real) > 1e-6 && Math.abs(real) < 1e30 ? restate(model, text, meant) : null;
  if (!rewrite) return valueText(real);
  const { start, end } = withoutUnit(model).span;
  const [before, after] = [
    text.slice(start, Math.max(start, rewrite.span.start)),
    text.slice(rewrite.span.end, end),
  ];
  return hedged(plainMaths(before + rewrite.newText + after), meant);
}

/** Two values that differ, in one form, and with enough digits to show the difference. */
export function valuesApart(a: Value, b: Value, inDecimals: boolean): [string, string] {
  const [x, y] = [toReal(a), toReal(b)];
  if (Number.isNaN(x + y) || (printsExactly(a) && printsExactly(b) && !inDecimals))
    return [valueText(a), valueText(b)];
  const shared = Math.log10(Math.abs(x / (x - y))) || 0;
  const digits = Math.min(15, Math.max(6, Math.ceil(shared) + 2));
  const show = (value: Value): string =>
    printsExactly(value) && !(value instanceof Fraction && decimalPlaces(value) === null)
      ? valueText(value)
      : `about ${Number(toReal(value).toPrecision(digits))}`;
  return [show(a), show(b)];
}

function hedged(shown: string, value: Value): string {
  const read = readSide(shown);
  const back = read && evaluate(read);
  return back !== null && sameValue(back, value) ? shown : `about ${shown}`;
}

/** A trace that has not reduced 1632/12 is told of 1652/12. */
function overSameDenominator(value: Value, model: Expression): string | null {
  const [top, bottom, ...rest] = childrenOf(withoutUnit(model)).map((part) => soleLiteral(part)?.value);
  if (!(value instanceof Fraction) || !top || !bottom || rest.length > 0 || bottom.d !== 1n) return null;
  const numerator = value.mul(bottom);
  const isUnreduced = top.div(bottom.n || 1n).d !== bottom.n;
  return isUnreduced && numerator.d === 1n ? `${numerator.toFraction()}/${bottom.n}` : null;
}
