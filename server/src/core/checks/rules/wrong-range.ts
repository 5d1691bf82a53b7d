import { cardinalValue, NUMBER_WORD } from '../../maths/number-words';
import { isPrime } from '../words/integers';
import { ENDS, integer, INTEGER, LIST, LIST_ENDS, listed } from '../words/number-clauses';
import {
  anyCueOf,
  phrase,
  readPhrasings,
  type Judgement,
  type Parts,
  type Phrasing,
} from '../words/phrasing';
import { statementCheck, type StatementReader } from '../words/statement';

const KIND = String.raw`(?:(?<prime>prime numbers?|primes?)|(?<square>perfect squares?)|(?<cube>perfect cubes?)|multiples? of~(?<m>${INTEGER})|(?:numbers?|integers?) (?:that (?:is|are) )?divisible by~(?<divisor>${INTEGER}))`;
const DIGITS = String.raw`(?:positive )?(?<digits>[1-6]|${NUMBER_WORD})-digit (?:positive )?`;
const BELOW = String.raw`(?:that (?:is|are) )?(?:(?:less|smaller) than(?: or equal to)?|below|under|up to)~(?<to>${INTEGER})`;
const ABOVE = String.raw`(?:that is )?(?:greater|larger) than(?: or equal to)?~(?<from>${INTEGER})`;
const BETWEEN = String.raw`(?:between|from)~(?<from>${INTEGER})~(?:and|to)~(?<to>${INTEGER})(?:,? \(?inclusive\)?,?)?`;
const LEAST = '(?<least>smallest|least)';
const MOST = '(?:largest|greatest)';
const RESULT = String.raw`~is~(?<result>${INTEGER})${ENDS}`;

/** Longer ranges are not searched. */
const MOST_SEARCHED = 20_000;

const PHRASINGS: readonly Phrasing[] = [
  ...[
    phrase`\bthe (?:${LEAST}|${MOST}) ${DIGITS}${KIND}${RESULT}`,
    phrase`\bthe ${LEAST} ${KIND}~${ABOVE}${RESULT}`,
    phrase`\bthe ${MOST} ${KIND}~${BELOW}${RESULT}`,
  ].map((pattern) => ({ cue: /the (?:smallest|least|largest|greatest) /i, pattern, judge: judgeExtreme })),
  ...[BELOW, BETWEEN].map((range) => ({
    cue: /prime|perfect|multiples|divisible/i,
    pattern: phrase`\bthe ${KIND}~${range}~are:?~${LIST}${LIST_ENDS}`,
    judge: judgeList,
  })),
];

const read: StatementReader = (text) => readPhrasings(text, PHRASINGS);

export const wrongRange = statementCheck({
  id: 'wrong-range',
  title: 'Lists the numbers in a range wrongly',
  severity: 'error',
  summary:
    'The primes, squares, cubes or multiples in a range are listed wrongly, or the wrong one is called its first or last.',
  example: {
    problem: 'Which primes lie between 20 and 40?',
    steps: ['The primes between 20 and 40 are 23, 29, 31, 33, 37.'],
  },
  advice: 'Have the model test each candidate in turn.',
  cue: anyCueOf(PHRASINGS),
  // In another base, the same digits are another number.
  readerFor: ({ problem }) => (/\bbase\b/.test(problem?.text ?? '') ? null : read),
});

interface Kind {
  readonly name: string;
  readonly includes: (n: number) => boolean;
}

function kindOf({ prime, square, cube, m, divisor }: Parts): Kind {
  if (prime) return { name: 'prime', includes: isPrime };
  if (square) return { name: 'a perfect square', includes: (n) => Number.isInteger(Math.sqrt(n)) };
  if (cube) return { name: 'a perfect cube', includes: (n) => Math.round(Math.cbrt(n)) ** 3 === n };
  const factor = integer(m ?? divisor);
  return { name: `a multiple of ${factor}`, includes: (n) => n % factor === 0 };
}

/** The members strictly inside the range, since writers differ on whether its ends belong to it. */
function membersOf(kind: Kind, from: number, to: number): number[] | null {
  if (to - from > MOST_SEARCHED || to > 1e7) return null;
  return Array.from({ length: Math.max(0, to - from - 1) }, (_, at) => from + 1 + at).filter(kind.includes);
}

function judgeExtreme(parts: Parts): Judgement | null {
  const [kind, claimed] = [kindOf(parts), integer(parts.result)];
  const digits = parts.digits ? cardinalValue(parts.digits) : null;
  if (!kind.includes(claimed)) return { message: `${claimed} is not ${kind.name}.` };
  const better = parts.least
    ? membersOf(kind, digits ? 10 ** (digits - 1) - 1 : integer(parts.from), claimed)?.at(0)
    : membersOf(kind, claimed, digits ? 10 ** digits : integer(parts.to))?.at(-1);
  if (better === undefined) return 'holds';
  const message = `${better} is ${kind.name} too, and is ${parts.least ? 'smaller' : 'larger'} than ${claimed}.`;
  return { message, right: ['result', String(better)] };
}

function judgeList(parts: Parts): Judgement | null {
  const [kind, numbers] = [kindOf(parts), listed(parts.list)];
  const stray = numbers.find((n) => !kind.includes(n));
  if (stray !== undefined) return { message: `${stray} is not ${kind.name}.` };
  // Only a gap counts: a list may begin or end where the problem needs it to.
  const members = membersOf(kind, Math.min(...numbers), Math.max(...numbers));
  const missing = members?.find((n) => !numbers.includes(n));
  return members && (missing === undefined ? 'holds' : { message: `${missing} is ${kind.name} too.` });
}
