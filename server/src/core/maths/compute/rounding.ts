import Fraction from 'fraction.js';
import {
  childrenOf,
  isPlainNumber,
  literalsOf,
  partsOf,
  soleLiteral,
  type Expression,
  type Literal,
} from '../expression';
import { evaluate, possibleValues, type Scope } from './evaluate';
import { isList, sameValue, toComplex, toReal, type Value } from './value';

/** After `≈`, a value this far off, relatively, still counts as right. */
const APPROXIMATE_TOLERANCE = 0.01;

/** Whether two sides are equal under some fair reading of each. Null if either has no value. */
export function areEqual(left: Expression, right: Expression, scope: Scope = {}): boolean | null {
  const [lefts, rights] = [possibleValues(left, scope), possibleValues(right, scope)];
  if (
    lefts[0] === undefined ||
    rights[0] === undefined ||
    !lefts.some((a) => shapeOf(a) === shapeOf(rights[0] ?? a))
  )
    return null;
  return lefts.some((a) => rights.some((b) => sameValue(a, b)));
}

/**
 * Whether two sides differ by no more than the rounding of the numbers that they write. Each rounded number is an
 * interval, one unit of its last digit either way. `isRounded` adds numbers that do not look it.
 */
export function agreeWhenRounded(
  left: Expression,
  right: Expression,
  isApproximate: boolean,
  scope: Scope = {},
  isRounded: (literal: Literal) => boolean = () => false,
): boolean {
  const [leftItems, rightItems] = [left, right].map((side) =>
    side.kind === 'list' ? childrenOf(side) : null,
  );
  if (leftItems && rightItems) {
    return leftItems.every(
      (item, index) =>
        rightItems[index] && agreeWhenRounded(item, rightItems[index], isApproximate, scope, isRounded),
    );
  }
  const [lefts, rights] = [possibleValues(left, scope), possibleValues(right, scope)];
  const [[leftValue], [rightValue]] = [lefts, rights];
  if (leftValue === undefined || rightValue === undefined) return false;
  const isIrrational = !(leftValue instanceof Fraction && rightValue instanceof Fraction);
  // A result with more decimals than its operands claims to be their exact product.
  const isWorkedInFull = !isApproximate && decimalsIn(right) > decimalsIn(left) + 1;
  // Operands on the left are usually exact; those on the right may be rounded results.
  const leftSlack = slackOf(
    left,
    leftValue,
    scope,
    (literal) =>
      isRounded(literal) ||
      (looksRounded(literal) && !isWorkedInFull) ||
      ((isPlainNumber(left) || isApproximate || isIrrational) && literal.decimals > 0),
  );
  const rightSlack = slackOf(
    right,
    rightValue,
    scope,
    (literal) =>
      isRounded(literal) || literal.decimals > 0 || (isApproximate && literal === soleLiteral(right)),
    isApproximate,
  );
  const [leftUsual, rightUsual] = [Math.abs(toReal(leftValue)), Math.abs(toReal(rightValue))];
  return lefts.some((a) =>
    rights.some((b) => {
      if (isList(a) || isList(b)) return false;
      const [x, y] = [toComplex(a), toComplex(b)];
      // Slack was measured under the usual reading; another reading scales it with the value.
      const slack = leftSlack * (x.abs() / leftUsual || 1) + rightSlack * (y.abs() / rightUsual || 1);
      return x.sub(y).abs() < slack * (1 - 1e-9) + (isApproximate ? APPROXIMATE_TOLERANCE : 1e-12) * x.abs();
    }),
  );
}

/** The most decimals that any of its numbers is written with. */
export function decimalsIn(side: Expression): number {
  return Math.max(0, ...literalsOf(side).map(({ decimals }) => decimals));
}

/** Without the point. */
export function writtenDigits({ value, decimals }: Literal): string {
  return String(value.mul(10n ** BigInt(decimals)).n).padStart(decimals, '0');
}

/** Prices and measurements are exact as given. Long decimals, thirds, sixths and π are not. */
function looksRounded(literal: Literal): boolean {
  const { decimals } = literal;
  if (decimals === 0) return false;
  const digits = writtenDigits(literal);
  return decimals > 2
    ? !/(?:[1368]|[06]62|[38]12|[1368]7|[1368]2)?5$|000$/.test(digits) || decimals > 4
    : /(?:33|6[67]|1[67]|83)$|^(?:314|141|173|272)$/.test(digits);
}

/** How far the value can move if each rounded number is off by one in its last place. */
function slackOf(
  side: Expression,
  value: Value,
  scope: Scope,
  isRounded: (literal: Literal) => boolean,
  zerosAreRounded = false,
): number {
  const rounded = literalsOf(side).filter(isRounded);
  if (rounded.length === 0 || isList(value) || partsOf(side).length > 200) return 0;
  let slack = 0;
  for (const literal of rounded) {
    const zeros =
      zerosAreRounded && literal.decimals === 0 ? (/0*$/.exec(String(literal.value.n))?.[0].length ?? 0) : 0;
    const place =
      literal.decimals > 0
        ? new Fraction(1n, 10n ** BigInt(literal.decimals))
        : new Fraction(10n ** BigInt(zeros));
    const moved = evaluate(side, {
      ...scope,
      replacements: new Map([...(scope.replacements ?? []), [literal, literal.value.add(place)]]),
    });
    if (moved !== null && !isList(moved)) slack += toComplex(moved).sub(toComplex(value)).abs();
  }
  return slack;
}

function shapeOf(value: Value): string {
  return isList(value) ? `[${value.map(shapeOf).join()}]` : '';
}
