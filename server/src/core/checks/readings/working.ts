// Ways of writing out working in which `=` means "and then", or speaks of a part.
import { openingsOf } from '../../maths/compute/partials';
import { nearlyEqual } from '../../maths/compute/value';
import { childrenOf, isPlainNumber, literalsOf, partsOf, type Expression } from '../../maths/expression';
import { readSide } from '../../maths/read/whole';
import {
  agree,
  isLastSide,
  leftAs,
  plus,
  realOf,
  times,
  type Meanings,
  type Reading,
  type Worded,
} from './reading';

const MOST_PARTS = 40;
/** A smaller number turns up later by chance. */
const SMALLEST_TELLING = 13;
const STEPS_TO_FINISH = 6;
const MOST_NUMBERS = 100;
const LONGEST_DETOUR = 400;
const OPERATES = /^[,;]? (?:and |but )?(?:then|plus|minus|less|times|add|subtract|take)/i;

export const working: readonly Reading[] = [
  {
    // "3 + 4 = 7 * 2 = 14". In "1375 = 5^2 * 11 * 25" nothing has been worked out yet that could be carried on.
    as: 'with = for "and then"',
    meanings(worded: Worded): Meanings {
      const { left, right, claim } = worded;
      if ((isPlainNumber(left) && left === claim.sides[0]) || keepsLastOperand(left, right)) return [];
      if (worded.isTypeset && !goesOnOnce(worded)) return [];
      const isTakenUp = isPlainNumber(left) && !isLastSide(worded);
      return [...openingsOf(right), ...(isTakenUp ? literalsOf(right) : [])]
        .slice(0, MOST_PARTS)
        .map((part) => ({ right: part }));
    },
  },
  {
    // "4 + 9 + 6 = 4 + 9 = 13, 13 + 6 = 19".
    as: 'of one part, with the rest to follow',
    meanings(worded: Worded): Meanings {
      const { left, right } = worded;
      const isAside =
        !isPlainNumber(right) &&
        left.kind === 'sum' &&
        worded.subject.steps[worded.claim.step]?.channel === 'thinking';
      if (!(isAside || goesOn(worded)) || !isFinishedLater(worded)) return [];
      const parts = [...openingsOf(left), ...partsOf(left)].filter((part) => !isPlainNumber(part));
      return (
        (!isPlainNumber(right) && isFirstShare(worded)) ||
        parts
          .slice(0, MOST_PARTS)
          .flatMap((part) => [{ left: part }, ...(isAside ? [{ left: times(part, -1) }] : [])])
      );
    },
  },
  {
    // "49 * 6 = 50 * 6 = 300, minus 6 is 294".
    as: 'as a detour that ends at the right value',
    isCasual: true,
    meanings(worded: Worded): Meanings {
      const { left, right, claim, subject, after } = worded;
      const isUnderWay = isPlainNumber(right)
        ? OPERATES.test(after)
        : !isLastSide(worded) || OPERATES.test(after);
      const size = Math.abs(realOf(left));
      if (!isUnderWay || isPlainNumber(left)) return [];
      const from = right.span.end;
      const later = (subject.maths[claim.step]?.numbers ?? []).filter(
        ({ span }) => span.start >= from && span.start < from + LONGEST_DETOUR,
      );
      const isOperand = literalsOf(left).some(({ value }) => value.valueOf() === size);
      return [
        ...claim.sides.slice(claim.sides.indexOf(right) + 1),
        ...(size >= SMALLEST_TELLING && !isOperand ? later.slice(0, MOST_PARTS) : []),
      ].map((result) => ({ right: result }));
    },
  },
  {
    as: 'as going back to an earlier side, after an aside',
    isCasual: true,
    meanings: ({ left, claim }) =>
      claim.sides
        .slice(0, Math.max(0, claim.sides.indexOf(left)))
        .slice(-3)
        .flatMap((side) => (isPlainNumber(side) ? [] : { left: side })),
  },
  {
    // "1.07^3 = 1.07 * 1.07 = 1.145, then * 1.07", and "96 / 144 = 96 ÷ 48 = 2; 144 ÷ 48 = 3".
    as: 'as the first of several calculations that give it',
    isCasual: true,
    meanings({ left, right, leftText, rightText, after }: Worded): Meanings {
      const [, first, divisor] = /^([\d.,]+) ?(?:\^|[/÷] ?([\d.,]+)$)/.exec(leftText) ?? [];
      if (!first || !rightText.startsWith(first) || [left, right].some(isPlainNumber)) return false;
      const rest = /^ ?[=≈] ?[\d.,]*\d[,;] (.*)/.exec(after)?.[1] ?? '';
      return rest.startsWith(divisor ?? 'then');
    },
  },
  {
    // "3 * 473, which is 11 * 43".
    as: 'of the last number alone',
    meanings: ({ left, right, claim }) =>
      /which/.test(claim.text.slice(left.span.end, right.span.start)) && !isPlainNumber(right)
        ? childrenOf(left)
            .slice(-1)
            .map((last) => ({ left: last }))
        : [],
  },
  {
    // "20 + 5 = 5 more than before".
    as: 'as the amount by which it exceeds something',
    meanings: ({ left, rightText, after }) =>
      /^[a-z ]*\bthan\b/i.test(rightText.replace(/^[^a-z]*/i, '') + after)
        ? partsOf(left)
            .slice(0, MOST_PARTS)
            .flatMap((part) => [{ left: part }, { left: times(part, -1) }])
        : [],
  },
  {
    // "(4 - 1), (2 - 1) = 3, 1".
    as: 'of two lists, item by item',
    meanings({ before, after }: Worded): Meanings {
      const rest = /^(?:(?:,| and|, and) [-\d./]*\d)+(?![^.,;\n]*=)/.exec(after)?.[0];
      return rest && /[\d)](?:,| and|, and) $/.test(before)
        ? (rest.match(/[-\d./]*\d/g) ?? [])
            .flatMap((item) => readSide(item) ?? [])
            .map((right) => ({ right }))
        : [];
    },
  },
  {
    // "7 + 8 = 5, carry 1" and "5 - 8 = 7, borrowing 1".
    as: 'of one column of digits',
    meanings: ({ left, after }) =>
      /^.{0,16}\b(?:carry|carri|borrow)/i.test(after) ? leftAs(((realOf(left) % 10) + 10) % 10) : [],
  },
];

/** In "3 * 15 - 5 = 40 - 5" the 5 is not taken away twice: the step has miscalculated what stands before it. */
function keepsLastOperand(left: Expression, right: Expression): boolean {
  const [[before, last], [kept]] = [childrenOf(left).slice(-2), childrenOf(right).slice(-1)];
  const signOf = (side: Expression): string | undefined =>
    side.kind === 'sum'
      ? side.terms.at(-1)?.sign
      : side.kind === 'product'
        ? side.factors.at(-1)?.operator
        : undefined;
  const isRunning = childrenOf(left).length === 2 && childrenOf(left).every(isPlainNumber);
  return (
    !isRunning &&
    !!before &&
    !!last &&
    !!kept &&
    signOf(left) === signOf(right) &&
    agree(last, kept) &&
    !agree(before, last)
  );
}

/** A typeset chain goes on from a result on one line, by one operation, with a number that it has not used yet. */
function goesOnOnce({ left, right, kind }: Worded): boolean {
  const [used, [, added, ...more]] = [literalsOf(left), literalsOf(right)];
  const isUsedAgain = used.length > 2 && used.some(({ value }) => added?.value.equals(value));
  return kind === 'written' && more.length === 0 && !isUsedAgain;
}

/** Whether the value of the whole left side is written soon after. Thinking need not finish what it starts. */
function isFinishedLater({ left, right, claim, subject, isTypeset }: Worded): boolean {
  if ((claim.isPartial && !isTypeset) || subject.steps[claim.step]?.channel === 'thinking') return true;
  const value = realOf(left);
  const size = times(left, Math.sign(value));
  return subject.maths
    .slice(claim.step, claim.step + STEPS_TO_FINISH)
    .flatMap(({ numbers }, at) => numbers.filter(({ span }) => at > 0 || span.start >= right.span.end))
    .slice(0, MOST_NUMBERS)
    .some((number) => nearlyEqual(number.value.valueOf(), Math.abs(value), 0.5) && agree(size, number));
}

/** Whether more working follows the right side. */
function goesOn(worded: Worded): boolean {
  const { right, claim, subject, after } = worded;
  const at = claim.sides.indexOf(right);
  const next = claim.sides[at + 2] ?? subject.claims[claim.index + 1]?.sides[0];
  const rest = claim.text.slice(claim.span.end, claim.span.end + 24);
  return (
    claim.isPartial ||
    (next !== undefined && [...openingsOf(next), ...childrenOf(next)].some((part) => agree(part, right))) ||
    (!isLastSide(worded) &&
      (isPlainNumber(right) || openingsOf(worded.left).some((part) => agree(part, right)))) ||
    /^ ?is\b/.test(after) ||
    /^[^.\\$]{0,12}(?:[,;]|then|plus|minus|times)/.test(rest)
  );
}

/** The right side takes some of the left's terms, or the round part of one: "6270 + 3737 = 6270 + 3000". */
function isFirstShare({ left, right }: Worded): boolean {
  const [whole = [], share = []] = [left, right].map((side) =>
    literalsOf(side).map(({ value }) => value.valueOf()),
  );
  const others = share.filter((value) => !whole.includes(value));
  const [round] = others;
  if (round === undefined) return share.length < whole.length && left.kind !== 'operation';
  const place = 10 ** (/0*$/.exec(String(round))?.[0].length ?? 0);
  return (
    others.length === 1 &&
    place > 1 &&
    whole.some((value) => Math.abs(value - round) < place && !share.includes(value))
  );
}

const INSTRUCTION =
  /\b(?<verb>multipl|divid|add|subtract)\w*(?: (?:it|this|that|the \w+|everything|through))?(?: by)? (?:\$|\\\( ?)?(?<amount>-?\d+(?:[./]\d+)?)(?![\w^(])/i;
const CHANGES_THE_VALUE =
  /\b(?:(?:multiply|divid|scal)\w*(?: \w+){0,2} by|(?:add|subtract)(?:ing)? (?!the (?:terms|numbers|fractions|values)|them|up|these|like)\w+|tak\w+ the|differentiat|integrat|(?:squar|cub)(?:e|ing)(?: it| this| that|:)|negat(?:e|ing)\b|doubl|tripl|halv)/i;

const ONLY_REWRITES =
  /numerator|denominator|simplif\w+(?: (?:it|this|further|the fraction))?\W*$|reduc|lowest terms|decimal/i;

/** "Multiply by 3:", and then a line that opens with `=`. */
export const instruction: Reading = {
  as: 'as the result of the instruction before it',
  meanings({ left, claim, kind }: Worded): Meanings {
    if (kind !== 'continued') return [];
    const lead = claim.lead.slice(-120);
    const { verb = '', amount = '' } = INSTRUCTION.exec(lead)?.groups ?? {};
    const written = readSide(amount);
    if (ONLY_REWRITES.test(lead)) return false;
    // With a finished number before it, the line has nothing else to do.
    if (isPlainNumber(left)) return /[a-z]{3}/i.test(lead.replace(/\\[a-z]+/g, ''));
    if (!written) return CHANGES_THE_VALUE.test(lead);
    const value = realOf(written);
    const results: Record<string, Expression> = {
      m: times(left, value),
      d: times(left, value, 'divide'),
      a: plus(left, value),
      s: plus(left, -value),
    };
    return [{ left: results[verb.charAt(0).toLowerCase()] ?? left }];
  },
};
