import { counted } from '../../../protocol/figures';
import { CARDINAL, cardinalValue } from '../../maths/number-words';
import { ENDS, integer, INTEGER, SUBJECT } from '../words/number-clauses';
import {
  anyCueOf,
  phrase,
  readPhrasings,
  type Judgement,
  type Parts,
  type Phrasing,
} from '../words/phrasing';
import { statementCheck, type StatementReader } from '../words/statement';

const DECIMALS: Readonly<Partial<Record<string, number>>> = {
  'whole number': 0,
  integer: 0,
  dollar: 0,
  tenth: 1,
  hundredth: 2,
  cent: 2,
  thousandth: 3,
};
const DECIMAL = String.raw`\\?\$?(?<![\d,.\-/^])(?<value>\d{1,9}\.\d{1,9})`;
const NEAREST = String.raw`to the nearest (?<place>${Object.keys(DECIMALS).join('|')})\b`;
const ROUNDED = String.raw`,?~(?:is|gives(?: us)?|we get)~\\?\$?(?<result>\d{1,9}(?:\.\d{1,9})?)(?!\d|[.,]\d)${ENDS}`;

const PHRASINGS: readonly Phrasing[] = [
  {
    cue: /digit/i,
    pattern: phrase`${SUBJECT}(?:~has~|~is an?~)(?<result>${CARDINAL})[ -]digits?(?: number)?${ENDS}`,
    judge: judgeLength,
  },
  {
    cue: /digit of/i,
    pattern: phrase`(?:units?|ones|last) digit of~(?<n>${INTEGER})\^(?<exponent>\d(?!\d)|\{\d{1,9}\})~is~(?<result>\d)(?!\d|[.,]\d)${ENDS}`,
    judge: judgeLastDigit,
  },
  {
    cue: /digits of/i,
    pattern: phrase`sum of the digits of~(?<n>${INTEGER})~is:?~(?<list>\d(?: ?\+ ?\d){1,20})(?= ?=)`,
    judge: judgeListedDigits,
  },
  ...[
    phrase`rounding~${DECIMAL}~${NEAREST}${ROUNDED}`,
    phrase`(?<=[=≈] ?|approx )${DECIMAL}[.,$\\\]\s]{1,8}rounding (?:this |it )?${NEAREST}(?:,(?: [a-z]+){1,4}(?<= is| get| gives| us)|~gives(?: us)?)~\\?\$?(?<result>\d{1,9}(?:\.\d{1,9})?)(?!\d|[.,]\d)`,
    phrase`(?<![-+*×÷] )${DECIMAL},?~rounded~${NEAREST}${ROUNDED}`,
  ].map((pattern) => ({
    cue: /to the nearest/i,
    pattern,
    judge: judgeRounding,
  })),
];

const read: StatementReader = (text) => readPhrasings(text, PHRASINGS);

export const wrongDigits = statementCheck({
  id: 'wrong-digits',
  title: "Gets a number's digits wrong",
  severity: 'error',
  summary:
    "A number's digits are miscounted, miscopied or wrongly rounded, or a power is given the wrong last digit.",
  example: {
    problem: 'What is 647 / 4, to the nearest whole number?',
    steps: ['Rounding 161.75 to the nearest whole number gives 161.'],
  },
  advice: 'Have the model write the digits out one by one.',
  cue: anyCueOf(PHRASINGS),
  readerFor: ({ problem }) => (/\b(?:base|binary)\b/.test(problem?.text ?? '') ? null : read),
});

function judgeLength({ n, result = '' }: Parts): Judgement {
  const { length } = String(integer(n));
  if (length === cardinalValue(result)) return 'holds';
  return {
    message: `${integer(n)} has ${counted(length, 'digit')}, not ${result}.`,
    right: ['result', String(length)],
  };
}

function judgeLastDigit({ n, exponent = '', result = '' }: Parts): Judgement {
  const power = Number(exponent.replace(/[{}]/g, ''));
  // Last digits repeat every four powers.
  const digit = (integer(n) % 10) ** (power === 0 ? 0 : ((power - 1) % 4) + 1) % 10;
  if (digit === Number(result)) return 'holds';
  return {
    message: `${integer(n)}^${power} ends in ${digit}, not ${result}.`,
    right: ['result', String(digit)],
  };
}

function judgeListedDigits({ n, list = '' }: Parts): Judgement {
  // Some digits may be added up before they are listed, so only the sum must agree.
  const sumOf = (text: string): number =>
    (text.match(/\d/g) ?? []).reduce((sum, digit) => sum + Number(digit), 0);
  const written = String(integer(n));
  return sumOf(list) === sumOf(written)
    ? 'holds'
    : { message: `The digits of ${written} are ${written.split('').join(', ')}.` };
}

function judgeRounding({ value = '', place = '', result = '' }: Parts): Judgement | null {
  const decimals = DECIMALS[place.toLowerCase()] ?? 0;
  const distance = Math.abs(Number(value) - Number(result)) * 10 ** decimals;
  // A half may go either way, and a result far off is in another unit.
  if (distance <= 0.5 + 1e-6) return 'holds';
  if (distance > 10) return null;
  const right = Number(value).toFixed(decimals);
  return {
    message: `${value} to the nearest ${place} is ${right}, not ${result}.`,
    right: ['result', right],
  };
}
