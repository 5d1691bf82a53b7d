// Divisions into whole parts, and how far "mod" and "remainder" reach.
import { evaluate } from '../../maths/compute/evaluate';
import { trigonometricNames } from '../../maths/compute/functions';
import { withoutModulus } from '../../maths/compute/modular';
import { nearlyEqual, toInteger } from '../../maths/compute/value';
import {
  childrenOf,
  hasOperation,
  isPlainNumber,
  partsOf,
  soleLiteral,
  type Expression,
} from '../../maths/expression';
import { respelling } from './notation';
import { leftAs, plus, realOf, type Meanings, type Reading, type Worded } from './reading';
import { nounOf } from './units';

const LEFT_OVER =
  /^[\s$\\),(]*(?:and|with|plus|leaving)? ?(?:an? )?(?:(?:remainder|rem\.?|r) ?(?:of |is |= ?)?(\d+)|(\d+) (?:\w+ )?(?:left|remain|over|extra|to spare|more))/i;
const SAYS_IT_IS_EXACT =
  /^[^.]{0,12}\b(?<!not )(?<!n't )(?:an integer|a whole number|exactly)|^\W{0,16}\((?:an )?integer/i;

const ROUNDS =
  /round|floor|ceil|whole|quotient|remainder|full|complete|integer|nearest|approx|about|at (?:least|most)|\b(?:min|max)|[⌊⌈]/i;

export const remainders: readonly Reading[] = [
  {
    // "50 ÷ 12 = 4 times (48), remainder 2".
    as: 'as how often it goes in, with the product in brackets',
    meanings: ({ leftText, rightText }) => /[/÷]/.test(leftText) && /^[\d,]+ times \(/.test(rightText),
  },
  {
    as: 'with what is left over',
    meanings({ right, after }: Worded): Meanings {
      const [, named, counted] = LEFT_OVER.exec(after) ?? [];
      const rest = Number(named ?? counted);
      return Number.isNaN(rest) || isPlainNumber(right) ? [] : [{ right: plus(right, rest) }];
    },
  },
  {
    as: 'of the remainder',
    near: /remainder|\bmod|left ?over/i,
    meanings({ left }: Worded): Meanings {
      const [dividend = NaN, divisor = NaN] = divisionOf(left);
      return leftAs(dividend % divisor);
    },
  },
  {
    // "53 / 7 = 7 * 7 = 49, remainder 4", and "= 7 * 7 + 4".
    as: 'of the multiple that fits',
    meanings({ left, right }: Worded): Meanings {
      const [dividend = NaN, divisor = NaN] = isPlainNumber(right) ? [] : divisionOf(left);
      const multiples = [Math.floor, Math.ceil].map((round) => round(dividend / divisor) * divisor);
      return leftAs(dividend, ...multiples);
    },
  },
  {
    // "25 / 4 = 6 boxes", and "= 7 buses".
    as: 'as a count of whole things',
    meanings({ left, right, before, after, isTypeset }: Worded): Meanings {
      const value = realOf(left);
      const isQuotient = left.kind === 'product' || divisionOf(left).length > 0;
      const isCount =
        soleLiteral(right)?.decimals === 0 &&
        toInteger(evaluate(right)) !== null &&
        !hasOperation(left, ...trigonometricNames) &&
        !SAYS_IT_IS_EXACT.test(after) &&
        ((!isTypeset && isQuotient) ||
          nounOf(right) !== null ||
          nearlyEqual(value, realOf(right), isTypeset ? 0.005 : 0.05) ||
          ROUNDS.test(before + after));
      return isCount ? leftAs(Math.floor(value), ...(value > -1 && value < 0 ? [] : [Math.ceil(value)])) : [];
    },
  },
  {
    as: 'with "mod" taking only the number after it',
    meanings: respelling(/^(.*mod\s*\d+)(?=\s*(?:[*×·/÷]|\\times|\\cdot|times))/g, '($1)'),
  },
  {
    as: 'with "mod" taking only the term before it',
    meanings: respelling(/(?<=[-+*×] ?)(\d+ ?\\?b?mod\s*\d+)$/g, '($1)'),
  },
  {
    // "x ≡ 0 mod 3^7 = 2187".
    as: 'of the modulus',
    meanings({ left, relation }: Worded): Meanings {
      const { modulus } = withoutModulus(left);
      const parts = modulus && relation === '=' ? partsOf(modulus) : [];
      return parts.flatMap((part) => (isPlainNumber(part) ? [] : { left: part }));
    },
  },
];

/** The dividend and the divisor, if the side is one division. */
function divisionOf(side: Expression): number[] {
  const [dividend = NaN, divisor = NaN, ...rest] = childrenOf(side).map(realOf);
  return rest.length === 0 && realOf(side) === dividend / divisor ? [dividend, divisor] : [];
}
