import Fraction from 'fraction.js';
import { toReal } from '../../maths/compute/value';
import { isPlainNumber, literalsOf } from '../../maths/expression';
import { readMaths } from '../../maths/read/statements';
import { contextOf } from '../../trace/events';
import { shared, type Subject } from '../subject/subject';
import { mentionsOf, namesPercent } from '../words/mentions';
import { isCommonKnowledge } from '../words/origins';

/** Numbers that a word brings with it. */
const CONVENTIONS: readonly (readonly [RegExp, ...number[]])[] = [
  [/\b(?:week|fortnight)/i, 5, 7, 14, 52],
  [/\b(?:dozen|gross\b|inch|foot|feet|yard)/i, 3, 6, 12, 36, 144],
  [/\b(?:year|annual|month|quarter)/i, 3, 4, 12, 28, 30, 31, 52, 360, 365, 366],
  [/\b(?:hour|minute|second|day|daily)/i, 24, 60, 1440, 3600, 86_400],
  [/%|percent|\bcents?\b|\bcm\b|centi|centur/i, 100],
  [/\b(?:kilo|milli|k[gm]\b|m[glm]\b|thousand|ton)/i, 1000, 2000],
  [/\b(?:pound|ounce|lbs?\b|oz\b|gallon|mile)/i, 8, 16, 128, 1760, 5280],
  [/\b(?:nickel|dime|quarter)/i, 5, 10, 25, 0.05, 0.1, 0.25],
  [/°|\b(?:degree|angle|celsius|fahrenheit|kelvin)/i, 32, 90, 100, 180, 212, 273, 360],
  [/\b(?:deck|cards|alphabet|letters)\b/i, 13, 26, 52],
  [/\b(?:twice|double|half|pair|both|couple)/i, 2, 0.5],
  [/\b(?:thrice|triple|third|triangle|tricycle)/i, 3],
  [/\b(?:square|rectangle|pentagon|hexagon|octagon|cube|dice|die)s?\b/i, 2, 4, 5, 6, 8, 12],
  [/\b(?:leg|wheel|t[iy]re|finger|toe|paw)s\b/i, 2, 4, 5, 6, 8, 10],
];

const LARGEST_SMALL_NUMBER = 12;
const LONGEST_CONTEXT = 20_000;

/** The numbers that the trace was given, in digits or in words, and a percentage in each form that it is used in. */
export const givensOf = shared((subject): ReadonlySet<number> => {
  const given = mentionsOf(subject).problem.flatMap(({ value, after }) =>
    namesPercent(after[0]) ? [value, ...formsOfPercentage(value)] : value,
  );
  const inContext = contextOf(subject).flatMap(
    ({ text }) => subject.memo.read(readMaths, text.slice(0, LONGEST_CONTEXT)).numbers,
  );
  return new Set([...given, ...inContext.map(({ value }) => value.valueOf())]);
});

/** The numbers that some calculation takes in. */
export const operandsOf = shared(({ claims }): ReadonlySet<number> => {
  const operands = new Set<number>();
  for (const { sides } of claims)
    for (const side of sides)
      if (!isPlainNumber(side)) for (const { value } of literalsOf(side)) operands.add(toReal(value));
  return operands;
});

/** Whether the text has a word that brings this number with it, as "week" does 7. */
export function isImplied(value: number, text: string): boolean {
  return CONVENTIONS.some((row) => row.includes(value) && row[0].test(text));
}

const impliedBy = shared(({ problem, memo }) => memo.read(numbersImplied, problem?.text ?? ''));

function numbersImplied(text: string): ReadonlySet<number> {
  return new Set(CONVENTIONS.flatMap(([word, ...values]) => (word.test(text) ? values : [])));
}

export function isImpliedByProblem(value: number, subject: Subject): boolean {
  return impliedBy(subject).has(value);
}

/** Such a number turns up without a source, as the legs of a spider or the 2 of a formula. */
export function isEveryday(value: number): boolean {
  return isCommonKnowledge(value) || (Number.isInteger(value) && value <= LARGEST_SMALL_NUMBER);
}

function formsOfPercentage(value: number): number[] {
  const share = new Fraction(value).div(100);
  return [share, share.add(1), share.neg().add(1)].flatMap((form) => [
    form.valueOf(),
    form.mul(100).valueOf(),
  ]);
}
