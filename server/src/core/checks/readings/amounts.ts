// Shares and counted things, which the bare numbers do not settle.
import { possibleValues } from '../../maths/compute/evaluate';
import { RADIANS_PER_DEGREE } from '../../maths/compute/functions';
import { nearlyEqual, toReal } from '../../maths/compute/value';
import {
  childrenOf,
  hasOperation,
  isPlainNumber,
  partsOf,
  soleLiteral,
  type Expression,
} from '../../maths/expression';
import { givensOf } from '../carry/sources';
import { speaksOf } from '../subject/subject';
import { leftAs, plus, realOf, scaledBy, times, type Meanings, type Reading, type Worded } from './reading';
import { converted, nounOf, nounsOf } from './units';

/** Legs, wheels, points, dozens and coins. */
const KNOWN_WORTHS = [1, 0, 2, 3, 4, 5, 6, 8, 10, 12];
const FACE_VALUES: Readonly<Record<string, number>> = {
  penny: 1,
  pennie: 1,
  nickel: 5,
  dime: 10,
  quarter: 25,
  dollar: 100,
  one: 1,
  five: 5,
  ten: 10,
  twentie: 20,
  hundred: 100,
};
const TOKENS = /^(?:coin|bill|note|stamp|ticket|item|piece)$/;
const MOST_GIVENS = 12;
const MOST_KINDS = 3;

const speaksOfPercentages = speaksOf(/percent|per cent|\bpct\b|%|\b(?:grade|score|rate)\b/i);

export const amounts: readonly Reading[] = [
  {
    // "42/50 = 84".
    as: 'as a percentage',
    about: speaksOfPercentages,
    meanings: ({ left, leftText, rightText, before, after, subject }) =>
      /percent/i.test(subject.problem?.text ?? '') ||
      /[/÷]|\\frac|\\div|divided|\b100\b/.test(leftText + rightText) ||
      /percent|%/i.test(before.slice(-80) + leftText + rightText + after.slice(0, 30))
        ? scaledBy(left, [100])
        : [],
  },
  {
    // "100/80 = 25% increase".
    as: 'as the change that a factor makes',
    meanings({ left, right, before, after, rightText }: Worded): Meanings {
      if (!hasOperation(right, 'percent')) return [];
      const change = plus(left, -1);
      return CHANGE.test(before.slice(-40) + rightText + after.slice(0, 20))
        ? [change, plus(left, -100)].flatMap((each) => [{ left: each }, { left: times(each, -1) }])
        : [{ left: change }];
    },
  },
  {
    // "40 - 55 = $15 loss".
    as: 'with its sign in words',
    meanings: ({ left, rightText, after }) =>
      realOf(left) < 0 &&
      /^[^.,=]{0,30}\b(?:loss|decreas|drop|declin|less|fewer|short|deficit|below|lower|down|debt|owed|ago|earlier|younger|behind|apart|BC)/.test(
        rightText + after,
      )
        ? [{ left: times(left, -1) }]
        : [],
  },
  {
    // "80 + 10% = 88", as on a calculator.
    as: 'with a percentage of the amount before it',
    meanings({ left }: Worded): Meanings {
      const isShare = (term: Expression): boolean => hasOperation(term, 'percent') && isPlainNumber(term);
      if (left.kind !== 'sum' || new Set(childrenOf(left).map(isShare)).size < 2) return [];
      const [first] = childrenOf(left);
      if (!first || isShare(first)) return true;
      const totalOf = (isCompound: boolean): number =>
        left.terms.reduce(
          (sum, { sign, operand }) =>
            sum +
            (sign === '-' ? -1 : 1) *
              realOf(operand) *
              (isShare(operand) ? (isCompound ? sum : realOf(first)) : 1),
          0,
        );
      return leftAs(totalOf(true), totalOf(false));
    },
  },
  {
    // "1/4 = 15 students" and "20% = 12".
    as: 'as naming a share of something',
    meanings: ({ left, right, claim, kind }) =>
      kind === 'written' &&
      (soleLiteral(left) !== null || (realOf(left) < 1 && realOf(right) >= 1)) &&
      left === claim.sides[0] &&
      !claim.label &&
      isPlainNumber(left) &&
      (claim.isPartial ||
        partsOf(left).some((part) => part.kind === 'quantity') ||
        hasOperation(left, 'percent')),
  },
  {
    // "3 cars + 5 bikes = 22 wheels".
    as: 'with each thing counted at its worth',
    meanings: (worded) =>
      converted(worded)
        ? []
        : leftAs(...totalsByWorth(worded).filter((total) => nearlyEqual(total, realOf(worded.right)))),
  },
  {
    // "1 pack of red + 2 packs of clear = 20 + 20 + 20".
    as: 'with each thing replaced by what it holds',
    meanings: ({ left, right }) =>
      left.kind === 'sum' &&
      right.kind === 'sum' &&
      nounsOf(left).length === left.terms.length &&
      right.terms.length === realOf(left),
  },
  {
    // "2 * 10 + 7 * 1 = 9 coins".
    as: 'as a count of the things that make up an amount',
    meanings({ left, right, claim }: Worded): Meanings {
      const terms = left.kind === 'sum' ? childrenOf(left) : [left];
      const isTally = terms.every((term) => term.kind === 'product' && term.factors.length === 2);
      const counts = (at: number): number =>
        terms.reduce((sum, term) => sum + realOf(childrenOf(term)[at] ?? term), 0);
      return isTally && TOKENS.test(nounOf(claim.sides.at(-1) ?? right) ?? '')
        ? leftAs(counts(0), counts(1))
        : [];
    },
  },
  {
    as: 'as a reaction, which does not keep the number of moles',
    meanings: ({ left, right }) =>
      left.kind === 'sum' &&
      [...childrenOf(left), right].every((term) => term.kind === 'quantity' && term.unit.startsWith('mol')) &&
      new Set(nounsOf(left)).size > 1,
  },
  {
    as: 'of the angle in another quadrant',
    meanings({ left, right }: Worded): Meanings {
      const sine = (angle: number): number => Math.abs(Math.sin(angle));
      return (
        hasOperation(left, 'arcsin', 'arccos', 'arctan') &&
        possibleValues(right)
          .flatMap((angle) => [toReal(angle), toReal(angle) * RADIANS_PER_DEGREE])
          .some((angle) => nearlyEqual(sine(angle), sine(realOf(left)), 1e-3))
      );
    },
  },
];

const CHANGE =
  /more|less|increas|decreas|\b(?:rise|gain|growth|loss|drop|off|higher|lower|return|change|up|down|discount)\b/i;

/** What the left side comes to, if each kind of thing in it is worth some number of what the right side counts. */
function totalsByWorth({ left, right, subject }: Worded): number[] {
  const terms = left.kind === 'sum' ? left.terms : [{ sign: '+', operand: left }];
  const counted = nounsOf(right);
  const kinds = new Map<string, number>();
  for (const { sign, operand } of terms) {
    // In "4 + 3 tables" the noun is for both, and "7 boxes * 12 eggs" has its worth written.
    const [own, ...more] = nounsOf(operand);
    const noun = own ?? nounsOf(left).at(-1);
    if (noun === undefined || more.length > 0) return [];
    kinds.set(noun, (kinds.get(noun) ?? 0) + (sign === '-' ? -1 : 1) * realOf(operand));
  }
  const nouns = [...kinds.keys()];
  if (nouns.every((noun) => noun in FACE_VALUES)) {
    const cents = nouns.reduce((sum, noun) => sum + (kinds.get(noun) ?? 0) * (FACE_VALUES[noun] ?? 0), 0);
    return [cents, cents / 100];
  }
  const givens = [...givensOf(subject)].slice(0, MOST_GIVENS);
  // Among several kinds, a slip in a plain count would fit some small worths by chance.
  const worths = [
    ...new Set([
      ...givens,
      ...(kinds.size === 1 ? givens.map((given) => 1 / given) : []),
      ...KNOWN_WORTHS.slice(kinds.size === 1 ? 2 : 0),
    ]),
  ];
  // Far from the plain count, the things have worths, whether or not the problem gives them in digits.
  if (kinds.size > 1 && !isNear(left, right)) return [realOf(right)];
  if (kinds.size > MOST_KINDS) return [];
  if (
    kinds.size > 1 &&
    isNear(left, right) &&
    !nouns.some((noun) => counted.includes(noun)) &&
    !/point|score|worth|\$/.test(subject.problem?.text ?? '')
  )
    return [];
  return nouns.reduce(
    (totals, noun) =>
      totals.flatMap((total) =>
        (counted.includes(noun) ? [1] : worths).map((worth) => total + worth * (kinds.get(noun) ?? 0)),
      ),
    [0],
  );
}

function isNear(left: Expression, right: Expression): boolean {
  return nearlyEqual(realOf(left), realOf(right), 0.3);
}
