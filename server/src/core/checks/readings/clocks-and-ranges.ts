// Numbers joined by a dash, a point or a slash that are a range, a score, a time or a date.
import { childrenOf, isPlainNumber } from '../../maths/expression';
import { speaksOf } from '../subject/subject';
import { leftAs, realOf, type Meanings, type Reading, type Worded } from './reading';
import { nounOf, nounsOf } from './units';

const PAIR = /^(\d{1,4})[-–](\d{1,4})(?: [a-z ]+)?$/i;
const YEAR = /^(?:1\d|20)\d\d$/;
/** A word before the pair that only leads in to a subtraction. */
const LEADS_IN =
  /\b(?:so|then|thus|is|are|and|get|have|has|be|gives|since|because|compute|calculate|now|leaves)$/i;
const SCORES =
  /\b(?:scor\w+|w[io]ns?|winning|los[st]|loses|dr[ae]w|tie|defeat|victory|match|game|set|record|lead|led|ended|result)(?: (?:of|was|is|by|at))?:? $/i;
const SLASHED_DATE = String.raw`\d\d?/\d\d?(?:/\d{2,4})?`;
const MOVES_A_DATE = new RegExp(String.raw`^${SLASHED_DATE} [-+] \d+(?: [a-z]+)? = ${SLASHED_DATE}$`);
const SPANS_DATES = new RegExp(
  String.raw`^${SLASHED_DATE} [-–] ${SLASHED_DATE} = \d+ (?:day|week|month|year|night)`,
);
const FULL_DATE = /\b\d{4}([-/])\d\d\1\d\d?\b|\b\d\d?([-/])\d\d?\2\d{4}\b|\d (?:BCE?|AD|CE)\b/;
const MONTH = /\b(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)(?:r?uary|ch|il|e|y|ust|t|t?ember|ober)?$/i;

const speaksOfClocks = speaksOf(
  /clock|\d:\d\d|\b0\d[0-5]\d\b|\d ?[ap]\.?m\b|\bUhr\b|\b(?:arriv|depart)|\bwhat time\b/i,
);
const speaksOfDates = speaksOf(/\b(?:date|days?|calendar|deadline)\b/i);

export const clocksAndRanges: readonly Reading[] = [
  {
    // "Pages 10-20 = 11 pages", "1990-1995 = 5" and "9-5 = 8 hours".
    as: 'as a range',
    meanings({ right, leftText, before }: Worded): Meanings {
      const [, from = '', to = ''] = PAIR.exec(leftText) ?? [];
      const isNamed = /[a-z] $/i.test(before) && !LEADS_IN.test(before.trimEnd());
      if (!from || !(isNamed || nounOf(right) || YEAR.test(from))) return [];
      // The second year may be cut short, as in 1990-95.
      const length = Number(from.slice(0, YEAR.test(from) ? -to.length || 0 : 0) + to) - Number(from);
      return /^h(?:ou)?r/.test(nounOf(right) ?? '')
        ? leftAs(length, length + 12)
        : length > 0
          ? leftAs(length, length + 1)
          : [];
    },
  },
  {
    as: 'as a score',
    meanings: ({ leftText, before }) =>
      PAIR.test(leftText) && (SCORES.test(before) || SCORES.test(`${leftText} `)),
  },
  {
    // "A 60/40 split = 100 parts" and "open 24/7 = 168 hours".
    as: 'as a pair of numbers, not a quotient',
    meanings({ leftText, before }: Worded): Meanings {
      const [, a = NaN, b = NaN] = (/^(\d+)\/(\d+)(?: [a-z]+)?$/.exec(leftText) ?? []).map(Number);
      return /[a-z] $/i.test(before) && !LEADS_IN.test(before.trimEnd()) ? leftAs(a + b, a - b, a * b) : [];
    },
  },
  {
    as: 'on a clock',
    meanings: ({ leftText, rightText, after }) =>
      /\d ?[ap]m\b/i.test(`${leftText} ${rightText}${after.slice(0, 4)}`),
  },
  {
    // "14.50 + 0.25 = 15.15", "1450 + 25 = 1515" and "11 + 3 = 2".
    as: 'in hours and minutes',
    about: speaksOfClocks,
    meanings({ left, right }: Worded): Meanings {
      if (left.kind !== 'sum' || !childrenOf(left).every(isPlainNumber)) return [];
      if (nounsOf(left).some((noun) => !/^(?:h|min)/.test(noun))) return [];
      const fitsClock = (scale: number): boolean =>
        childrenOf(left).every(
          (term) => realOf(term) * scale <= 2400 && Math.round(realOf(term) * scale) % 100 < 60,
        );
      const byDigits = [100, 1].filter(fitsClock).map((scale) => {
        const minutes = left.terms.reduce((sum, { sign, operand }) => {
          const digits = Math.round(realOf(operand) * scale);
          return sum + (sign === '-' ? -1 : 1) * (Math.floor(digits / 100) * 60 + (digits % 100));
        }, 0);
        const clock = (Math.floor(minutes / 60) * 100 + (minutes % 60)) / scale;
        return nounOf(right)?.startsWith('min')
          ? [minutes]
          : [clock, clock - 1200 / scale, clock - 2400 / scale];
      });
      return leftAs(...byDigits.flat(), ...(realOf(left) <= 0 ? [realOf(left) + 12, realOf(left) + 24] : []));
    },
  },
  {
    as: 'on a calendar',
    meanings({ left, right, leftText, rightText, before, subject }: Worded): Meanings {
      const claim = `${leftText} = ${rightText}`;
      const isSlashed = SPANS_DATES.test(claim) || MOVES_A_DATE.test(claim);
      const namesMonth =
        MONTH.test(nounOf(right) ?? '') || (left.kind === 'sum' && MONTH.test(before.slice(-12).trimEnd()));
      return (
        FULL_DATE.test(claim) ||
        (namesMonth && realOf(right) <= 31) ||
        (isSlashed && (/day|week|month|year/.test(claim) || speaksOfDates(subject)))
      );
    },
  },
];
