// Equalities between amounts in different units.
import { RADIANS_PER_DEGREE } from '../../maths/compute/functions';
import {
  hasOperation,
  isPlainNumber,
  mantissaOf,
  partsOf,
  soleLiteral,
  withParts,
  type Expression,
  type Quantity,
} from '../../maths/expression';
import { customarySizes, measureOf, unitNamed, type Measure, type Unit } from '../../maths/units';
import { plainMaths } from '../../maths/write/print';
import type { Link } from '../subject/links';
import { shared, speaksOf } from '../subject/subject';
import { isEnglish } from './notation';
import { realOf, scaledBy, times, type Meaning, type Meanings, type Reading, type Worded } from './reading';

const CUSTOMARY_FACTORS = [7, 12, 16, 24, 52, 60, 365, 3600];
/** A slip by a factor of ten is too common to be one of them. */
const METRIC_FACTORS = [100, 1000, 1e4, 1e6, 1e9];
const SCALES = [1e3, 1e5, 1e6, 1e7, 1e9, 1e12];
/** A unit has at most so many sizes. */
const USAGES = [0, 1, 2];

const speaksOfScales = speaksOf(/thousand|illion|lakh|crore|\d ?(?:[kKMB]|[mb]n)\b|000s\b/);

/** What an amount counts or is measured in, in the singular. Null for a remark in brackets, and for a bare number. */
export function nounOf(amount: Expression): string | null {
  const words = amount.kind === 'quantity' ? amount.unit.replace('()', '').trim() : '';
  return words ? (words.split(' ').at(-1) ?? '').replace(/(?<=..)s$/, '') : null;
}

export function nounsOf(side: Expression): string[] {
  return partsOf(side).flatMap((part) => nounOf(part) ?? []);
}

/** From the text, since case tells mW from MW. */
function measureAt({ span, operands: [amount] }: Quantity, text: string): Measure | null {
  return measureOf(plainMaths(text.slice(amount.span.end, span.end)));
}

function measuresOf(side: Expression, text: string): Measure[] {
  return partsOf(side).flatMap((part) => (part.kind === 'quantity' ? measureAt(part, text) : null) ?? []);
}

function inBaseUnits(side: Expression, text: string, usage: number): Expression {
  return withParts(side, (part) => {
    const sizes = part.kind === 'quantity' ? measureAt(part, text)?.sizes : null;
    return part.kind === 'quantity' && sizes ? times(part.operands[0], sizes[usage] ?? sizes[0] ?? 1) : null;
  });
}

/** The left side in the right side's unit, where it has amounts of one kind and the right side another unit of that kind. */
export function converted({ left, right, leftClaim, claim }: Link): Expression | null {
  const [to, ...others] = measuresOf(right, claim.text);
  const from = measuresOf(left, leftClaim.text);
  const isSimple =
    from.length === 1
      ? !/[/÷]|\\frac|\\div/.test(leftClaim.text.slice(left.span.start, left.span.end))
      : left.kind === 'sum' && from.length === left.terms.length;
  if (!to || others.length > 0 || !isSimple || from.some(({ dimension }) => dimension !== to.dimension))
    return null;
  if (from.every(({ sizes }) => sizes[0] === to.sizes[0])) return null;
  return times(inBaseUnits(left, leftClaim.text, 0), to.sizes[0] ?? 1, 'divide');
}

function unitsIn(text: string): Unit[] {
  return [...new Set(text.match(/[a-zµμÅ]+/gi))].flatMap((word) => unitNamed(word) ?? []);
}

const unitsOfProblem = shared(({ problem }) => unitsIn(problem?.text ?? ''));

export const otherUnits: readonly Reading[] = [
  {
    as: 'with its units converted',
    meanings({ left, right, leftClaim, claim }: Worded): Meanings {
      const sizes = [...measuresOf(left, leftClaim.text), ...measuresOf(right, claim.text)].map(
        ({ sizes: [size = 1] }) => size,
      );
      if (new Set(sizes).size < 2) return [];
      const isRough = sizes.some((size) => !isRound(size / Math.min(...sizes)));
      // Where the result has no unit, it is in one of those that were added.
      const implied = measuresOf(right, claim.text).length > 0 ? [1] : sizes;
      return USAGES.flatMap((usage) =>
        implied.map((size) => ({
          left: inBaseUnits(left, leftClaim.text, usage),
          right: times(inBaseUnits(right, claim.text, usage), size),
          isRough,
        })),
      );
    },
  },
  {
    // "3 * 50 = 2.5 hours", where the problem gives minutes.
    as: 'with one side in a unit that is named elsewhere',
    meanings(worded: Worded): Meanings {
      const { left, right, leftClaim, claim, subject, before, after } = worded;
      if (converted(worded) || haveSameNouns(worded)) return [];
      const named = [...unitsOfProblem(subject), ...unitsIn(before + after)];
      return [...measuresOf(left, leftClaim.text), ...measuresOf(right, claim.text)]
        .flatMap(({ units }) => units)
        .flatMap(({ dimension, sizes }) =>
          named.flatMap((other) =>
            other.dimension === dimension
              ? sizes.map((size, usage) => size / (other.sizes[usage] ?? other.sizes[0] ?? 1))
              : [],
          ),
        )
        .filter((factor) => factor !== 1)
        .flatMap((factor) =>
          scaledBy(left, [factor]).map((meaning): Meaning => ({
            ...meaning,
            isRough: !isRound(factor) && !isRound(1 / factor),
          })),
        );
    },
  },
  {
    as: 'with a change of unit',
    meanings(worded: Worded): Meanings {
      const { left, right, leftClaim, claim, subject } = worded;
      if (converted(worded) || haveSameNouns(worded)) return [];
      const isMeasured = measuresOf(left, leftClaim.text).length + measuresOf(right, claim.text).length > 0;
      // We know only the English names of units.
      return scaledBy(
        left,
        isMeasured || !isEnglish(subject) ? [...CUSTOMARY_FACTORS, ...METRIC_FACTORS] : METRIC_FACTORS,
      );
    },
  },
  {
    // "3 * 1760 = 3 miles".
    as: 'with the working in a smaller unit',
    meanings({ left, right, claim }: Worded): Meanings {
      const [to] = nounsOf(left).length === 0 ? measuresOf(right, claim.text) : [];
      const factors = to ? customarySizes(to.dimension).map((size) => (to.sizes[0] ?? 1) / size) : [];
      return factors.flatMap((factor) =>
        factor > 4 && isRound(factor) ? { left: times(left, factor, 'divide') } : [],
      );
    },
  },
  {
    as: 'with months or years of a round length',
    meanings({ left, right, leftClaim, claim }: Worded): Meanings {
      const kinds = [...measuresOf(left, leftClaim.text), ...measuresOf(right, claim.text)].map(
        ({ dimension }) => dimension,
      );
      return kinds.includes('time') && kinds.includes('calendar') ? scaledBy(left, [4, 28, 30, 31, 360]) : [];
    },
  },
  {
    // "4 hours = 4 * 60", "1 mol = 22.4 L" and "2 * 3 kg = 58.8 N" rest on a fact that they do not write.
    as: 'as a conversion by a factor that is not given',
    meanings(worded: Worded): Meanings {
      const { left, right, leftClaim, claim } = worded;
      if (haveSameNouns(worded) || nounsOf(left).length !== 1) return false;
      const [[from], [to]] = [measuresOf(left, leftClaim.text), measuresOf(right, claim.text)];
      // A working day is not 24 hours.
      if (from && from.dimension === to?.dimension) return from.dimension === 'time' && !isPlainNumber(right);
      if (from && from.units[0] === to?.units[0]) return false;
      const isPhysical = [from, to].every(
        (measure) => measure && !['time', 'money'].includes(measure.dimension),
      );
      return (
        (isPlainNumber(left) &&
          (soleLiteral(left) !== null || realOf(left) < 1 || hasOperation(left, 'mixed'))) ||
        left.kind === 'quantity' ||
        mantissaOf(left) !== null ||
        isPhysical
      );
    },
  },
  {
    // "600 * 3 = $1.8 billion".
    as: 'in thousands, millions or the like',
    about: speaksOfScales,
    meanings: ({ left, right }) =>
      [left, right].every((side) => hasOperation(side, 'scale')) ? [] : scaledBy(left, SCALES),
  },
  {
    // "1.2 + 3.4 million = 4.6 million".
    as: 'with one scale word for several numbers',
    meanings: ({ left, right }) =>
      left.kind === 'sum' && !left.terms.every(({ operand }) => hasOperation(operand, 'scale'))
        ? [{ left: withoutScales(left), right: withoutScales(right) }]
        : [],
  },
  {
    as: 'in cents',
    meanings: ({ left, before, claim, right }) =>
      /cents?\b|¢|pence|\dp\b/i.test(before + claim.text.slice(left.span.start, right.span.end + 12)) ||
      (!/[$€£]$/.test(before) && /[$€£]/.test(claim.text.charAt(right.span.start - 1)))
        ? scaledBy(left, [100])
        : [],
  },
  {
    as: 'in degrees on one side and radians on the other',
    meanings: ({ left }) => scaledBy(left, [RADIANS_PER_DEGREE]),
  },
];

function withoutScales(side: Expression): Expression {
  return withParts(side, (part) =>
    part.kind === 'operation' && part.name === 'scale' ? (part.operands[0] ?? null) : null,
  );
}

function haveSameNouns({ left, right }: Worded): boolean {
  const [lefts, rights] = [new Set(nounsOf(left)), new Set(nounsOf(right))];
  return lefts.size === rights.size && [...lefts].every((noun) => rights.has(noun));
}

function isRound(factor: number): boolean {
  return Math.abs(factor - Math.round(factor)) < 1e-9 * factor;
}
