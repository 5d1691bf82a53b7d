import { CARDINAL, cardinalValue } from '../../maths/number-words';
import { unitNamed } from '../../maths/units';
import { matchesOf } from '../../text/matches';
import { phrase, readPhrasings, type Judgement, type Parts, type Phrasing } from '../words/phrasing';
import { statementCheck, type StatementReader } from '../words/statement';

const NUMERAL = String.raw`(?:\d{1,3}(?:,\d{3}){1,4}|\d{1,12})(?:\.\d{1,9})?`;
const AMOUNT = String.raw`(?:${NUMERAL}|${CARDINAL})`;
const UNIT_GAP = String.raw`(?:~| ?\\text\{ ?|\\,? \\text\{ ?)`;
/** The amount must be whole, not the tail of "2 * 3 hours", "1 hour 30 minutes" or "half an hour". */
const STARTS = String.raw`(?<=(?:^|[\n:,;.(]|\\[([]|\b(?:since|because|as|that|so|and|but|know|fact|factor|conversion|thus|therefore|then|now))[ *$]{0,4}|\n\s{0,8}[-*] |^- )(?<!\d[.,:]|\b(?:hour|minute|day|year|foot|feet|week|pound|yard)s?,? (?:and )?)`;
const ENDS = String.raw`\}?(?=[*$ ]{0,3}(?:\.(?!\d)|[;:)\n]|,(?! (?:and )?\d)|$|\\[)\]])| (?:so|then|we|and there)\b)`;
const EQUALS = String.raw`(?:=|(?:is|are)(?: (?:equal to|equivalent to|the same as))?|equals?)`;
const FROM = String.raw`(?<from>[a-z]{1,12})\b\}?`;
const TO = String.raw`(?<result>${AMOUNT})${UNIT_GAP}(?<to>[a-z]{1,12})\b`;
const ONE = String.raw`(?<amount>an?|one|1|each|every)`;

const WORDINGS = [
  {
    cue: /has|contains|consists of/i,
    pattern: phrase`(?=\b[\daoe])${STARTS}${ONE}~${FROM}~(?:has|contains|consists of)~${TO}${ENDS}`,
  },
  {
    cue: /=|is|are|equal/i,
    pattern: phrase`(?=\b\w)${STARTS}(?<amount>${AMOUNT}|an?)${UNIT_GAP}${FROM}~${EQUALS}~(?:(?:about|approximately|roughly)~)?${TO}${ENDS}`,
  },
  {
    cue: /there are/i,
    pattern: phrase`there are~${TO}~in~(?<amount>${AMOUNT}|an?|each|every)~${FROM}${ENDS}`,
  },
];

/** "Convert 5 kg to grams: 5 * 100 = 500 grams" has the wrong factor, so a new result alone would not mend it. */
const WORKED = phrase`convert(?:ing)?~(?<amount>${NUMERAL})~${FROM}~(?:in)?to~(?<to>[a-z]{1,12})[:,]~\k<amount> ?[*×x/÷] ?${NUMERAL} ?= ?(?<result>${NUMERAL})~\k<to>${ENDS}`;

const BEFORE_A_VERB = /\b([a-z]{1,12})\}?[*$]{0,2} (?:=|is|are|equals?|has|contains|consists|in|to|into)\s/gi;
const SETS_OWN_MEASURES =
  /\b(?:scale|map|model|blueprint|drawing|represents?|planet|imaginary|lesson|period)\b/i;
/** Where someone works or studies, "a day is 8 hours" and "a week has 5 days" may be so. */
const HAS_A_SCHEDULE =
  /\b(?:work|school|class|shift|open|every|each|per|daily|weekly|an? (?:day|week)\b|(?:week|mon|fri)day)/i;
/** Rules of thumb, such as 2.2 pounds to the kilogram, are this far off. */
const ROUGH = 0.03;

// A cup holds whatever the problem says.
const read = readerWith(/\bcup/i);
const readWithSchedule = readerWith(/\b(?:day|week|cup)/i);

export const wrongConversion = statementCheck({
  id: 'wrong-conversion',
  title: 'Converts units wrongly',
  severity: 'error',
  summary: 'An amount is converted wrongly from one unit to another.',
  example: { problem: 'How many inches long is a 3-foot shelf?', steps: ['3 feet is 30 inches.'] },
  advice: 'Have the model write the conversion factor down before it uses it.',
  cue: { test: speaksOfUnits },
  readerFor(subject) {
    const problem = subject.problem?.text ?? '';
    if (SETS_OWN_MEASURES.test(problem)) return null;
    return HAS_A_SCHEDULE.test(problem) ? readWithSchedule : read;
  },
});

function readerWith(loose: RegExp): StatementReader {
  const phrasings = WORDINGS.map(({ cue, pattern }): Phrasing => ({
    cue,
    pattern,
    judge: (parts) => judge(parts, loose),
  })).concat({ cue: /convert/i, pattern: WORKED, judge: (parts) => withoutFix(judge(parts, loose)) });
  return (text) => readPhrasings(text, phrasings);
}

function speaksOfUnits(text: string): boolean {
  return matchesOf(BEFORE_A_VERB, text).some((match) => unitNamed(match[1] ?? '') !== null);
}

function judge({ amount = '', from = '', result = '', to = '' }: Parts, loose: RegExp): Judgement | null {
  const [source, target] = [unitNamed(from), unitNamed(to)];
  if (!source || !target || source === target || source.dimension !== target.dimension) return null;
  const values = source.sizes.flatMap((size) =>
    target.sizes.map((other) => (valueOf(amount) * size) / other),
  );
  const lastDigit = 10 ** -(result.split('.')[1]?.length ?? 0);
  const isNear = (value: number): boolean =>
    Math.abs(value - valueOf(result)) <
    (isExact(value) ? lastDigit / 2 + 1e-9 : Math.max(lastDigit, ROUGH * value));
  if (values.some(isNear)) return 'holds';
  if (loose.test(`${from} ${to}`)) return null;
  const right = String(Number((values[0] ?? 0).toPrecision(6)));
  return {
    message: `${valueOf(amount)} ${from} is ${right} ${to}, not ${result}.`,
    right: ['result', right],
  };
}

function withoutFix(judgement: Judgement | null): Judgement | null {
  return judgement === null || judgement === 'holds' ? judgement : { message: judgement.message };
}

/** A whole number of quarters needs no rounding, so none is allowed for. */
function isExact(value: number): boolean {
  return Math.abs(4 * value - Math.round(4 * value)) < 1e-6;
}

function valueOf(amount: string): number {
  return /^(?:an?|each|every)$/i.test(amount) ? 1 : cardinalValue(amount.replaceAll(',', ''));
}
