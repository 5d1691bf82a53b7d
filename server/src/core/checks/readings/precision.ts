// A number that was shown rounded stands for every value that rounds to it.
import { areEqual, decimalsIn, writtenDigits } from '../../maths/compute/rounding';
import { nearlyEqual } from '../../maths/compute/value';
import {
  hasOperation,
  isPlainNumber,
  mantissaOf,
  partsOf,
  soleLiteral,
  withParts,
  type Expression,
  type Literal,
} from '../../maths/expression';
import { matchesOf } from '../../text/matches';
import { givensOf } from '../carry/sources';
import { isApproximate } from '../subject/links';
import { shared, type Subject } from '../subject/subject';
import { constant, leftAs, realOf, type Meanings, type Reading, type Worded } from './reading';

const HEDGED =
  /(?:≈|~|\\approx|\b(?:about|approximately|roughly|around|rounds? to|rounded to))[\s$\\(]*(\d[\d,]*(?:\.\d+)?)/gi;
/** People round a part to so many digits before they go on. */
const DIGITS = [3, 4, 5, 6, 7];
const MOST_PARTS = 8;

/** By value: whether the trace shows a result rounded, or in full. */
const resultsOf = shared(({ links, steps }) => {
  const isRounded = new Map<number, boolean>();
  for (const { left, right } of links) {
    const literal = soleLiteral(right);
    const isEqual = literal && literal.decimals > 0 ? areEqual(left, right) : null;
    if (literal && isEqual !== null) isRounded.set(literal.value.valueOf(), !isEqual);
  }
  for (const { text } of steps)
    for (const [, digits = ''] of matchesOf(HEDGED, text))
      isRounded.set(Number(digits.replaceAll(',', '')), true);
  return isRounded;
});

function isShownRounded(literal: Literal, subject: Subject): boolean {
  const value = literal.value.valueOf();
  const givens = givensOf(subject);
  if (givens.has(value) || (literal.decimals === 0 && value < 100)) return false;
  // One with no source was looked up, or worked out in the head.
  const mayBeRecalled = givens.size > 0 && literal.decimals > 1 && !/[05]$/.test(writtenDigits(literal));
  return resultsOf(subject).get(value) ?? mayBeRecalled;
}

export const precision: readonly Reading[] = [
  {
    as: 'of inputs that are shown rounded',
    meanings: ({ subject }) => [{ isRounded: (literal) => isShownRounded(literal, subject) }],
  },
  {
    // "50√2 = 70.5", with 1.41 for the root.
    as: 'with a part rounded on the way',
    meanings({ left }: Worded): Meanings {
      if (hasOperation(left, 'floor', 'ceil')) return [];
      const parts = partsOf(left).filter((part) => part !== left && isRoundable(part));
      const choices = [parts, ...(parts.length > 1 ? parts.slice(0, MOST_PARTS).map((part) => [part]) : [])];
      return (parts.length > 0 ? choices : []).flatMap((chosen) =>
        DIGITS.map((digits) => ({
          left: withParts(left, (part) =>
            chosen.includes(part) ? constant(Number(realOf(part).toPrecision(digits))) : null,
          ),
        })),
      );
    },
  },
  {
    as: 'with 22/7 for π',
    meanings: ({ left }) =>
      hasOperation(left, 'pi')
        ? [
            {
              left: withParts(left, (part) =>
                part.kind === 'operation' && part.name === 'pi' ? constant(22 / 7) : null,
              ),
            },
          ]
        : [],
  },
  {
    // "9.8 × 70 = 690" and "6.67 × 5.97 × 10^13 = 4 × 10^14".
    as: 'to fewer significant figures',
    meanings({ left, right }: Worded): Meanings {
      const [value, digits] = [realOf(left), mantissaOf(right) ?? soleLiteral(right)];
      const figures = digits ? writtenDigits(digits).replace(/^0+|0+$/g, '').length : 0;
      const isClose = mantissaOf(right) !== null || nearlyEqual(value, realOf(right), 0.01);
      // A price is exact, and so is a sum.
      const isMeasured = decimalsIn(left) > 0 && left.kind !== 'sum' && digits?.decimals === 0;
      return isMeasured && isClose && figures > 0 && figures < 5
        ? leftAs(Number(value.toPrecision(figures)))
        : [];
    },
  },
  {
    // "16! = 20 trillion".
    as: 'as an order of size',
    meanings(worded: Worded): Meanings {
      const { left, right, rightText } = worded;
      if (isApproximate(worded) && /^10(?:\^|[⁻¹²³⁴-⁹])/.test(rightText))
        return Math.abs(Math.log10(realOf(left) / realOf(right))) < 1;
      const count = hasOperation(right, 'scale') && !hasOperation(left, 'scale') ? soleLiteral(right) : null;
      return count?.decimals === 0 ? [{ isRounded: (literal) => literal === count }] : [];
    },
  },
];

function isRoundable(part: Expression): boolean {
  const value = realOf(part);
  const isWorked = part.kind === 'operation' ? part.name !== 'group' : part.kind === 'product';
  return (
    isWorked &&
    Number.isFinite(value) &&
    !Number.isInteger(value) &&
    !(isPlainNumber(part) && soleLiteral(part))
  );
}
