import { counted } from '../../../protocol/figures';
import {
  DATE,
  MONTH,
  readDate,
  shifted,
  WEEKDAY,
  WEEKDAYS,
  writtenLike,
  type Day,
} from '../../maths/calendar';
import { CARDINAL, cardinalValue } from '../../maths/number-words';
import { phrase, readPhrasings, type Judgement, type Parts, type Phrasing } from '../words/phrasing';
import { statementCheck, type StatementReader } from '../words/statement';

const AMOUNT = String.raw`(?<![\d.,/-]|\b(?:and|half|or|to) )(?<amount>${CARDINAL}|\ban?\b)~(?<unit>day|week|month|year)s?`;
const DIRECTION = String.raw`(?<direction>after|before|from|prior to|later than|earlier than)`;
const IS = String.raw`,?~(?:(?:which|that|it) )?(?:is|was|will be|would be|falls on|gives|=)~`;
const RESULT = String.raw`(?:${WEEKDAY},~)?(?<result>${DATE})`;
const NAMES_A_WEEKDAY = new RegExp(WEEKDAY, 'i');
const SPEAKS_OF_DATES =
  /\d\/\d{4}|\d{4}-\d\d-|leap year|has \W{0,2}[23]\d days|\b(?:Jan|Feb|Ma[ry]|Apr|Ju[nl]|Aug|Sep|Oct|Nov|Dec)[a-z.]{0,6} \d|\d(?:st|nd|rd|th)? (?:of )?(?:Jan|Feb|Ma[ry]|Apr|Ju[nl]|Aug|Sep|Oct|Nov|Dec)|(?:after|before|from|prior to|than|oday is)\W{1,4}(?:a )?[A-Z][a-z]{2,5}day/;
const MS_PER_DAY = 86_400_000;

const SHIFTS = phrase`(?:day|week|month|year)s?~${DIRECTION}`;

const PHRASINGS: readonly Phrasing[] = [
  {
    cue: SHIFTS,
    pattern: phrase`${AMOUNT}~${DIRECTION}~(?:${WEEKDAY},~)?(?<from>${DATE})${IS}${RESULT}`,
    judge: judgeShift,
  },
  {
    cue: phrase`(?:\+|plus|-|minus)~[\w-]{1,20}~(?:day|week|month|year)`,
    pattern: phrase`(?<from>${DATE})~(?<direction>\+|plus|-|minus)~${AMOUNT}${IS}${RESULT}`,
    judge: judgeShift,
  },
  {
    cue: /adding|subtracting/i,
    pattern: phrase`(?<direction>adding|subtracting)~${AMOUNT}~(?:to|from)~(?<from>${DATE}),?~(?:gives(?: us)?|we get)~${RESULT}`,
    judge: judgeShift,
  },
  {
    cue: /today is/i,
    pattern: phrase`today is~(?<from>${DATE}),?~(?:so|then)~(?:the date )?(?:${AMOUNT}~)?(?<direction>ago|later|from (?:now|today)|tomorrow|yesterday)${IS}${RESULT}`,
    judge: judgeShift,
  },
  {
    cue: SHIFTS,
    pattern: phrase`${AMOUNT}~${DIRECTION}~(?:a )?(?<from>${WEEKDAY})${IS}(?:a )?(?<result>${WEEKDAY})`,
    judge: judgeWeekdayShift,
  },
  {
    cue: /today is/i,
    pattern: phrase`today is~(?:a )?(?<from>${WEEKDAY}),?~(?:so|then)~(?:in~)?${AMOUNT}(?:~(?<direction>ago|later|from (?:now|today)))?,?~(?:it )?(?:is|was|will be)~(?:a )?(?<result>${WEEKDAY})`,
    judge: judgeWeekdayShift,
  },
  {
    cue: /the day/i,
    pattern: phrase`\bthe day~(?<direction>after|before)~(?<from>${WEEKDAY})~is~(?<result>${WEEKDAY})`,
    judge: judgeWeekdayShift,
  },
  {
    cue: phrase`(?:is|are)~\d{1,6}~days`,
    pattern: phrase`(?:from|between)~(?<from>${DATE})~(?:to|and|until)~(?<result>${DATE}),?~(?:is|are|there are)~(?<amount>\d{1,6})~days\b(?! (?:of|off|when|that|with|on|in (?!total|all|between))\b)`,
    judge: judgeGap,
  },
  {
    cue: NAMES_A_WEEKDAY,
    pattern: phrase`(?<!(?:after|before|from|to|of) )(?<from>${DATE}),?~(?:is|was|will be|falls on|fell on)~(?:an?~)?(?<result>${WEEKDAY})`,
    judge: judgeWeekday,
  },
  {
    cue: /leap year/i,
    pattern: phrase`(?<![\d-])(?<year>[12]\d{3})~(?:is|was)~(?<not>not )?a leap year`,
    judge: judgeLeapYear,
  },
  {
    cue: phrase`has~\d\d~days`,
    pattern: phrase`(?<month>${MONTH})(?: (?<year>\d{4}))?~has~(?<amount>2[89]|3[01])~days(?=[.,;)]|$| and\b| so\b| in it\b)`,
    judge: judgeMonthLength,
  },
];

const read: StatementReader = (text) => readPhrasings(text, PHRASINGS);
const readWithOwnWeekdays: StatementReader = (text) =>
  readPhrasings(
    text,
    PHRASINGS.filter(({ judge }) => judge !== judgeWeekday),
  );

export const wrongDate = statementCheck({
  id: 'wrong-date',
  title: 'Miscalculates a date',
  severity: 'error',
  summary: 'Arithmetic on dates or weekdays is wrong.',
  example: {
    problem: 'A parcel sent on March 25, 2021 takes 10 days. When does it arrive?',
    steps: ['10 days after March 25, 2021 is April 5, 2021.'],
  },
  advice: 'Have the model count to the end of each month first, or give it a date tool.',
  cue: SPEAKS_OF_DATES,
  readerFor(subject) {
    // A puzzle may set its own calendar, as in "Suppose 1 May 2020 is a Monday" or "every month has 30 days".
    const problem = subject.problem?.text ?? '';
    if (/\b(?:business|working|work|school) days|months? (?:has|have|is) \d/i.test(problem)) return null;
    return NAMES_A_WEEKDAY.test(problem) ? readWithOwnWeekdays : read;
  },
});

function judgeShift(parts: Parts): Judgement | null {
  const { from = '', result = '', unit = 'day' } = parts;
  const amount = signedAmount(parts);
  const shifts = readPairs(from, result).map(([start, claimed]) => ({
    claimed,
    actual: shifted(start, amount, unit.toLowerCase()),
  }));
  const [usual] = shifts;
  if (!usual?.actual || shifts.some(({ actual }) => !actual)) return null;
  if (shifts.some(({ claimed, actual }) => actual && isSameDay(claimed, actual))) return 'holds';
  const right = writtenLike(result, usual.actual);
  return {
    message: `${describeShift(amount, unit)} ${from} is ${right}, not ${result}.`,
    right: ['result', right],
  };
}

function judgeGap({ from = '', result = '', amount = '' }: Parts): Judgement | null {
  const gaps = readPairs(from, result).map(([start, end]) =>
    Math.round((end.time - start.time) / MS_PER_DAY),
  );
  const [usual] = gaps;
  if (usual === undefined || usual < 0) return null;
  // Either end may be counted or left out.
  if (gaps.some((gap) => Math.abs(gap - Number(amount)) <= 1)) return 'holds';
  return {
    message: `From ${from} to ${result} is ${usual} days, not ${amount}.`,
    right: ['amount', String(usual)],
  };
}

function judgeWeekdayShift(parts: Parts): Judgement | null {
  const { from = '', result = '', unit = 'day' } = parts;
  if (!/day|week/i.test(unit)) return null;
  const amount = signedAmount(parts);
  const start = WEEKDAYS.findIndex((name) => name.toLowerCase() === from.toLowerCase());
  const right = WEEKDAYS.at((start + (/week/i.test(unit) ? 0 : amount)) % 7) ?? '';
  if (right.toLowerCase() === result.toLowerCase()) return 'holds';
  return {
    message: `${describeShift(amount, unit)} ${from} is ${right}, not ${result}.`,
    right: ['result', right],
  };
}

function judgeWeekday({ from = '', result = '' }: Parts): Judgement | null {
  const days = readPairs(from, from).map(([day]) => day);
  // England left the Julian calendar only in 1752.
  if (days.length === 0 || days.some((day) => !day.hasYear || new Date(day.time).getUTCFullYear() < 1753))
    return null;
  const names = days.map((day) => WEEKDAYS[new Date(day.time).getUTCDay()] ?? '');
  if (names.some((name) => name.toLowerCase() === result.toLowerCase())) return 'holds';
  const [right = ''] = names;
  return { message: `${from} is a ${right}, not a ${result}.`, right: ['result', right] };
}

function judgeMonthLength({ month = '', year, amount = '' }: Parts): Judgement {
  const name = year ? `${month} ${year}` : month;
  const lengths = [2001, 2004].map(
    (someYear) => [31, 30, 29].find((day) => readDate(`${day} ${name}`, true, someYear)) ?? 28,
  );
  const [right = 0] = lengths;
  if (lengths.includes(Number(amount))) return 'holds';
  return { message: `${name} has ${right} days, not ${amount}.`, right: ['amount', String(right)] };
}

function judgeLeapYear({ year = '', not }: Parts): Judgement {
  const isLeap = new Date(Date.UTC(Number(year), 1, 29)).getUTCMonth() === 1;
  return isLeap === !not ? 'holds' : { message: `${year} is ${isLeap ? '' : 'not '}a leap year.` };
}

/** Each way to read two dates alike: month or day first and, with no year given, in a common or a leap year. */
function readPairs(from: string, to: string): [Day, Day][] {
  return [false, true].flatMap((isDayFirst) =>
    [2001, 2004, 2003].flatMap((year): [Day, Day][] => {
      const start = readDate(from, isDayFirst, year);
      const end = start && readDate(to, isDayFirst, new Date(start.time).getUTCFullYear());
      return start && end && (start.hasYear || !end.hasYear) ? [[start, end]] : [];
    }),
  );
}

function isSameDay(claimed: Day, actual: Date): boolean {
  const from = claimed.hasYear ? 0 : 'YYYY-'.length;
  return new Date(claimed.time).toISOString().slice(from) === actual.toISOString().slice(from);
}

function signedAmount({ amount = 'a', direction = '' }: Parts): number {
  const size = /^an?$/i.test(amount) ? 1 : cardinalValue(amount);
  return /^(?:before|prior to|earlier than|-|minus|subtracting|ago|yesterday)$/i.test(direction)
    ? -size
    : size;
}

function describeShift(amount: number, unit: string): string {
  return `${counted(Math.abs(amount), unit.toLowerCase())} ${amount < 0 ? 'before' : 'after'}`;
}
