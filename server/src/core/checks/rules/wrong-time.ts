import { counted } from '../../../protocol/figures';
import { CARDINAL, cardinalValue } from '../../maths/number-words';
import { phrase, readPhrasings, type Judgement, type Parts, type Phrasing } from '../words/phrasing';
import { statementCheck, type StatementReader } from '../words/statement';

const MINUTES_PER_DAY = 24 * 60;
/** In minutes: hours to one decimal are this far off. */
const ROUNDING = 3;
const HALF = String.raw` ?[ap](?:\.m\.|m\b)`;
const TIME = String.raw`(?<![\d:.])(?:(?:[01]?\d|2[0-3]):[0-5]\d(?![\d:])(?:${HALF}|(?!${HALF}))|(?:1[0-2]|0?[1-9])${HALF}|\b(?:noon|midnight)\b)`;
const AMOUNT = String.raw`(?:\d{1,4}\.\d{1,2}|${CARDINAL})`;
const MINUTES = String.raw`${AMOUNT}~min(?:ute)?s?\b`;
const DURATION = String.raw`(?<![\d.,/:]|(?:[-+*×/]|\band|hours?,?) ?\**)(?<duration>${AMOUNT}~(?:hour|hr)s?\b(?:,?~(?:and~)?${MINUTES})?|${MINUTES})`;
const IS = String.raw`[,:]?\**~(?:(?:which|that|it) )?(?:is|was|will be|would be|gives(?: us)?|we get|=)~(?:a total of~)?`;
/** A result that goes on, as in "= 5:00 pm - 20 minutes", is not all read. */
const ENDS = String.raw`(?! ?[-+*×/] ?\d| (?:plus|minus|and (?:a half|\d)|later|earlier|after|before|each|per|less|more)\b)`;
const PART_OF_DURATION = phrase`(${AMOUNT})~([hm])`;
const SPEAKS_OF_TIMES = /\d:\d\d|\d ?[ap]\.?m\b/i;

const PHRASINGS: readonly Phrasing[] = [
  {
    cue: phrase`(?:hour|hr|min(?:ute)?)s?~(?:after|before|past|later than|earlier than)`,
    pattern: phrase`(?<!\bis )${DURATION}~(?<direction>after|before|past|later than|earlier than)~(?<from>${TIME})${IS}(?<to>${TIME})${ENDS}`,
    judge: judgeShift,
  },
  {
    cue: phrase`(?:\+|plus|-|minus)~[\w.-]{1,20}~(?:hour|min)`,
    pattern: phrase`(?<![-+] )(?<from>${TIME})~(?<direction>\+|plus|-|minus)~(?<duration>${AMOUNT}~hours?(?:~(?:and~)?${MINUTES})?|${MINUTES})${IS}(?<to>${TIME})${ENDS}`,
    judge: judgeShift,
  },
  {
    cue: /adding|subtracting/i,
    pattern: phrase`(?<direction>adding|subtracting)~${DURATION}~(?:to|from)~(?<from>${TIME})${IS}(?<to>${TIME})${ENDS}`,
    judge: judgeShift,
  },
  {
    cue: /, which is/i,
    pattern: phrase`\bis~${DURATION}~(?<direction>after|before|past)~(?<from>${TIME}), which is~(?<to>${TIME})${ENDS}`,
    judge: judgeShift,
  },
  {
    cue: phrase`(?:from|between)~(?:\d\d?(?::|${HALF})|noon|midnight)`,
    pattern: phrase`(?<!\band )(?:from|(?<unordered>between))~(?<from>${TIME})~(?:to|and|until)~(?<to>${TIME})(?: the next (?:day|morning))?${IS}${DURATION}${ENDS}`,
    judge: judgeGap,
  },
  {
    cue: phrase`-~(?:\d\d?(?::|${HALF})|noon|midnight)`,
    pattern: phrase`(?<![-+(] ?)(?<to>${TIME})~(?<unordered>-)~(?<from>${TIME})~=~${DURATION}${ENDS}`,
    judge: judgeGap,
  },
];

const read: StatementReader = (text) => readPhrasings(text, PHRASINGS);

export const wrongTime = statementCheck({
  id: 'wrong-time',
  title: 'Miscalculates a time',
  severity: 'error',
  summary: 'Arithmetic on clock times is wrong.',
  example: {
    problem: 'A 50-minute lesson starts at 9:25 am. When does it end?',
    steps: ['50 minutes after 9:25 am is 10:05 am.'],
  },
  advice: 'Have the model turn clock times into minutes after midnight before it adds or subtracts.',
  cue: SPEAKS_OF_TIMES,
  readerFor(subject) {
    if (
      /time ?zone|daylight|\b(?:UTC|GMT|[ECMP][SD]T)\b|(?:gains|loses|slow|fast)\b/.test(
        subject.problem?.text ?? '',
      )
    )
      return null;
    return read;
  },
});

function judgeShift({ from = '', to = '', duration = '', direction = '' }: Parts): Judgement | null {
  const isBack = /^(?:before|earlier than|-|minus|subtracting)$/i.test(direction);
  const actual = minuteOfDay(from) + (isBack ? -1 : 1) * minutesIn(duration);
  if (!Number.isInteger(actual)) return null;
  if (modulo(actual - minuteOfDay(to), cycle(from, to)) === 0) return 'holds';
  const right = writtenLike(to, modulo(actual, MINUTES_PER_DAY));
  return {
    message: `${duration} ${isBack ? 'before' : 'after'} ${from} is ${right}, not ${to}.`,
    right: ['to', right],
  };
}

function judgeGap({ from = '', to = '', duration = '', unordered }: Parts): Judgement {
  const period = cycle(from, to);
  const actual = modulo(minuteOfDay(to) - minuteOfDay(from), period);
  // "9 am - 5 pm = 8 hours" gives a range, not a difference, and "between" takes its times in either order.
  const gaps = (unordered ? [actual, period - actual] : [actual]).map(
    (gap) => modulo(minutesIn(duration) - gap + ROUNDING, period) - ROUNDING,
  );
  if (gaps.some((gap) => Math.abs(gap) <= (duration.includes('.') ? ROUNDING : 0))) return 'holds';
  const [hours, minutes] = /hour|hr/i.test(duration) ? [Math.floor(actual / 60), actual % 60] : [0, actual];
  const right = [hours > 0 && counted(hours, 'hour'), minutes > 0 && counted(minutes, 'minute')]
    .filter(Boolean)
    .join(' ');
  return {
    message: `From ${from} to ${to} is ${right || 'no time'}, not ${duration}.`,
    right: right ? ['duration', right] : undefined,
  };
}

/** Without "am" or "pm" on both, times are known only up to twelve hours. */
function cycle(...times: string[]): number {
  return times.every((time) => /[a-z]/i.test(time)) ? MINUTES_PER_DAY : MINUTES_PER_DAY / 2;
}

function minuteOfDay(time: string): number {
  if (/^[a-z]/i.test(time)) return /noon/i.test(time) ? MINUTES_PER_DAY / 2 : 0;
  const [hour = 0, minute = 0] = (time.match(/\d+/g) ?? []).map(Number);
  return (/m/i.test(time) ? (hour % 12) + (/p/i.test(time) ? 12 : 0) : hour) * 60 + minute;
}

function minutesIn(duration: string): number {
  return [...duration.matchAll(PART_OF_DURATION)].reduce(
    (sum, [, amount = '', unit = '']) => sum + cardinalValue(amount) * (/h/i.test(unit) ? 60 : 1),
    0,
  );
}

function writtenLike(model: string, minuteOfTheDay: number): string {
  const [hour, minute] = [Math.floor(minuteOfTheDay / 60), String(minuteOfTheDay % 60).padStart(2, '0')];
  const half = /^[a-z]/i.test(model) ? ' am' : new RegExp(HALF, 'i').exec(model)?.[0];
  if (half === undefined) return `${/^(?:0|1[3-9]|2\d)/.test(model) ? hour : hour % 12 || 12}:${minute}`;
  const letter = hour < 12 ? 'a' : 'p';
  return `${hour % 12 || 12}:${minute}${half.replace(/[ap]/, letter).replace(/[AP]/, letter.toUpperCase())}`;
}

function modulo(value: number, modulus: number): number {
  return ((value % modulus) + modulus) % modulus;
}
