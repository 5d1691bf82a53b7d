// Results that are rounded a little wrongly, as against miscalculated.
import Fraction from 'fraction.js';
import { evaluate } from '../../maths/compute/evaluate';
import { decimalsIn } from '../../maths/compute/rounding';
import { toInteger, toReal } from '../../maths/compute/value';
import { isConstant, literalsOf, mantissaOf, soleLiteral } from '../../maths/expression';
import { decimalPlaces } from '../../maths/write/print';
import { inScaleOf } from '../../maths/write/rewrite';
import { textAt } from '../../text/span';
import type { Finding } from '../../trace/finding';
import { changeOf, valueOf } from '../carry/changes';
import { isApproximate, type Link } from '../subject/links';

/** "A unit or two", from a value that may itself lie half a unit from the nearest. */
export const LAST_DIGIT_UNITS = 2.5;
/** Past the third significant digit, a model that works in its head only estimates. */
export const NEGLIGIBLE = 1e-3;
/** Beyond this share of the value, the last digit is no detail. */
const LARGEST_SLIGHT = 0.06;

/** How far off a rounded result is, as a share of its value; null for whole numbers, and beyond the last digits. */
export function slightErrorOf(finding: Finding, link: Link | null, text: string): number | null {
  const gap = link ? gapIn(link) : gapInFix(finding, text);
  if (!gap) return null;
  const distance = Math.abs(gap.written - gap.right);
  const share = distance / Math.abs(gap.right);
  if (gap.isExact) return share < NEGLIGIBLE / 2 ? share : null;
  return share < NEGLIGIBLE || (distance <= LAST_DIGIT_UNITS * gap.unit && share < LARGEST_SLIGHT)
    ? share
    : null;
}

interface Gap {
  readonly written: number;
  readonly right: number;
  /** What one in the last written digit is worth. */
  readonly unit: number;
  /** The right value fits the written digits, so there was nothing to round. */
  readonly isExact?: boolean;
}

function gapIn(link: Link): Gap | null {
  const { left, right, relation, claim } = link;
  const isEquality = (relation === '=' || relation === '≈') && !claim.remainder;
  const exact = isEquality && isConstant(left) && isConstant(right) ? evaluate(left) : null;
  if (exact === null) return null;
  const value = inScaleOf(right, exact);
  const written = toReal(evaluate(right));
  const digits =
    soleLiteral(right) ?? mantissaOf(right) ?? literalsOf(right).findLast(({ decimals }) => decimals > 0);
  const isOnWholeNumbers =
    [left, right].flatMap(literalsOf).every(({ value: { d } }) => d === 1n) &&
    (decimalsIn(right) === 0 || toInteger(value) !== null);
  if (!digits || (isOnWholeNumbers && !isApproximate(link))) return null;
  const place = new Fraction(1n, 10n ** BigInt(digits.decimals));
  const moved = evaluate(right, { replacements: new Map([[digits, digits.value.add(place)]]) });
  const unit = Math.abs(toReal(moved) - written);
  const inUnits = toReal(value) / unit;
  const fits =
    value instanceof Fraction &&
    decimalPlaces(value) !== null &&
    Math.abs(inUnits - Math.round(inUnits)) < 1e-4;
  return { written, right: toReal(value), unit, isExact: fits && !isApproximate(link) };
}

function gapInFix({ fix, span }: Finding, text: string): Gap | null {
  // Where a step sets out to round, the last digit is all that it claims.
  if (/round|nearest|decimal|significant/i.test(textAt(text, span))) return null;
  const [edit, ...others] = fix?.edits ?? [];
  const change = edit && others.length === 0 ? changeOf(text, edit) : null;
  const decimals = edit && /\.(\d+)$/.exec(textAt(text, edit.span))?.[1]?.length;
  return change && decimals && change.from.isNegative === change.to.isNegative
    ? { written: valueOf(change.from).valueOf(), right: valueOf(change.to).valueOf(), unit: 10 ** -decimals }
    : null;
}
