import { DATE, readDate } from '../calendar';
import { agrees, anyOf, atMost, sameIf, type Compare, type Comparison, type Setting } from './comparison';
import { compareData } from './data';
import { hasWords } from './formulas';
import { isAmbiguous, withDecimalPoint } from './numerals';
import { letterNamed, lettersNamed, optionNamed, type Option } from './options';
import { compareMaths } from './structures';
import { tidied } from './tidy';

/** Longer answers are compared only as text or as data. */
const MAX_MATHS_LENGTH = 600;
const YES_OR_NO =
  /^(?:(yes|true|ja|oui|s[íì]|sim|да|是的?|はい|예)|no|false|nein|non|não|нет|否|不是|いいえ|아니요)(?:$|[,.!:;。] ?| [-—] )/i;
const ONLY_A_DATE = new RegExp(`^${DATE}$`, 'i');
const LEAP_YEAR = 2004;
const ONLY_BRACKETS = /^[()[\]{}<> ]+$/;
/** No word and no formula: a numeral in another base, a sequence of bases, the string that a puzzle makes. */
const CODE = /^-?(?:0x[\da-f]+|(?=\w*[A-Za-z]\d|\d\w{3})(?=\w*[A-Za-z])[\dA-Za-z]{3,}|[A-Z]{9,}|[a-z]{21,})$/;
const ROW_OF_NUMBERS = /^-?\d+(?: -?\d+)+$/;
const ASIDE = /^(.*[^\s=+*/-]) \((?:or |i\.e\.,? |about |approximately |≈ ?)?([^()]+)\)$/;
const EULER = /^-?\d+e[-+]\d$/;
const HEDGES = /\b(?:or|not|maybe|perhaps|possibly|if|unless)\b/;
/** Accountants put a negative sum in brackets. */
const BOOKED_LOSS = /^\([$€£][\d,.]+\)$/;
const MIXED_NUMBER = /^(\d+) and (?:(\d+\/\d+)|a half)/;

/**
 * Compares an answer with a reference or another answer. `options` are those of the problem, if it is multiple-choice.
 * Pool answers only by `same`: what is `close` to each of two need not make them equal.
 */
export function compareAnswers(
  a: string,
  b: string,
  options: readonly Option[] = [],
  { problem = '', tolerance = 0 }: Partial<Setting> = {},
): Comparison {
  const [answer, reference, setting] = [a.trim(), b.trim(), { problem, tolerance }];
  if (answer === reference) return 'same';
  const compare: Compare = (x, y) => compareAnswers(x, y, options, setting);
  const asData = compareData(answer, reference, problem, compare);
  if (asData) return asData;
  const usual = compareTexts(tidied(answer), tidied(reference), options, setting);
  if (agrees(usual)) return usual;
  // The comma of "-3,105" may part two numbers.
  if (answer.replaceAll(', ', ',') === reference.replaceAll(', ', ',')) return 'close';
  const [left = [], right = []] = [answer, reference].map((text) => [text, ...otherReadings(text, setting)]);
  const others = left
    .flatMap((x) => right.map((y) => [x, y] as const))
    .slice(1)
    .map(([x, y]) => compareTexts(tidied(x), tidied(y), options, setting));
  // "1.250" is a number as it stands, so its other value is only a guess.
  if (others.some(agrees)) return [answer, reference].some(isAmbiguous) ? 'close' : anyOf(others);
  // Beside a longer list, the comma of "1,2" is no decimal point.
  const areLists =
    [answer, reference].every((text) => text.includes(',')) && /,.*,.*,/.test(answer + reference);
  return usual === 'unknown' && !areLists ? (others.at(-1) ?? usual) : usual;
}

/** With a decimal comma, as a mixed number, with Euler's e, or without an aside that adds nothing. */
function otherReadings(text: string, setting: Setting): string[] {
  if (text.length > MAX_MATHS_LENGTH) return [];
  if (EULER.test(text)) return [text.replace('e', 'e ')];
  const [, main, aside = ''] = (text.includes('(') && ASIDE.exec(tidied(text))) || [];
  if (main !== undefined && /\d/.test(aside))
    return agrees(compareAnswers(main, aside, [], setting)) ? [aside, main] : [];
  if (main !== undefined) return hasWords(aside) && !HEDGES.test(text) ? [main] : [];
  if (BOOKED_LOSS.test(text)) return [`-${text.slice(1, -1)}`, text.slice(1, -1)];
  const mixed = (/ and /.test(text) ? tidied(text) : text).replace(
    MIXED_NUMBER,
    (_, whole: string, part?: string) => `${whole} ${part ?? '1/2'}`,
  );
  return [withDecimalPoint(text, setting.problem) ?? mixed].filter((reading) => reading !== text);
}

function compareTexts(a: string, b: string, options: readonly Option[], setting: Setting): Comparison {
  const asChoices = compareChoices(a, b, options);
  if (asChoices) return asChoices;
  if (wordsOf(a) === wordsOf(b)) return 'same';
  if (Math.max(a.length, b.length) > MAX_MATHS_LENGTH) return compareCodes(a, b) ?? 'unknown';
  if (ONLY_BRACKETS.test(a) && ONLY_BRACKETS.test(b))
    return sameIf(a.replaceAll(' ', '') === b.replaceAll(' ', ''));
  const plainly =
    compareOptions(a, b, options, setting) ?? compareYesOrNo(a, b) ?? compareDates(a, b) ?? compareRows(a, b);
  if (plainly) return plainly;
  // "18b89" reads as a product too.
  const asCodes = compareCodes(a, b);
  const comparison = asCodes && /[a-z]\d|0x/i.test(`${a} ${b}`) ? asCodes : compareMaths(a, b, setting);
  return comparison === 'unknown' ? (asCodes ?? comparison) : comparison;
}

/** Numbers with only spaces between them, as a program prints them. */
function compareRows(a: string, b: string): Comparison | null {
  const isRow = [a, b].some((text) => ROW_OF_NUMBERS.test(text)) && /^[-\d, ]+$/.test(a + b);
  return isRow ? sameIf(a.replace(/[, ]+/g, ' ') === b.replace(/[, ]+/g, ' ')) : null;
}

/** Several chosen options are a set. */
function compareChoices(a: string, b: string, options: readonly Option[]): Comparison | null {
  const [left, right] = [lettersNamed(a, options), lettersNamed(b, options)];
  if (!left || !right || left.length + right.length === 2) return null;
  // Without options, "AB" may be a segment, and "B, A, C" an ordering.
  const mayBeOrdered =
    options.length === 0 && [left, right].some((letters) => letters.join() !== letters.toSorted().join());
  if (left.join() === right.join()) return 'same';
  const comparison = sameIf(left.toSorted().join() === right.toSorted().join());
  return mayBeOrdered ? atMost('unknown', comparison) : comparison;
}

function compareOptions(
  a: string,
  b: string,
  options: readonly Option[],
  setting: Setting,
): Comparison | null {
  const compare: Compare = (x, y) => compareAnswers(x, y, [], setting);
  const [left, right] = [a, b].map((answer) => {
    if (options.length === 0) return letterNamed(answer);
    const byValue = (): Option | undefined => options.find(({ text }) => compare(answer, text) === 'same');
    return (optionNamed(answer, options) ?? byValue())?.letter ?? null;
  });
  if (left && right) return sameIf(left === right);
  const letter = letterNamed(a) ?? letterNamed(b);
  if (letter === null) return null;
  const [lettered, other] = letterNamed(a) ? [a, b] : [b, a];
  const withText = (text: string): Comparison => (other === a ? compare(a, text) : compare(text, b));
  const option = options.find((candidate) => candidate.letter === letter);
  if (option) {
    if (/^\(?(?:none\b|(?:choices?|options?)[ _]|[A-J](?:[,/]| and | or ))/i.test(other)) return 'different';
    const comparison = withText(option.text);
    // A rounded value names an option only if it could be no other.
    const isVague =
      comparison === 'close' && options.some((each) => each !== option && agrees(withText(each.text)));
    return isVague ? 'unknown' : comparison;
  }
  // Without the options, "B) Paris" can still be held against "Paris", but a bare "B" cannot.
  if (/^\(?[a-h]\) .*\(?[b-h]\) /.test(lettered)) return null;
  const text = /^\(?[A-J][).:] (?:≈ ?)?(.+)/i.exec(lettered)?.[1];
  if (text) return withText(text);
  return /[A-J]/.test(lettered) && !/^\w(?:[,.] ?\w| [-(])/.test(lettered) ? 'unknown' : null;
}

function compareYesOrNo(a: string, b: string): Comparison | null {
  const [left, right] = [YES_OR_NO.exec(a), YES_OR_NO.exec(b)];
  if (!left || !right) return null;
  // "True, False, True" answers three questions.
  const verdicts = (text: string): string[] => text.split(/[,;] ?/).filter((part) => YES_OR_NO.test(part));
  const [given, expected] = [verdicts(a), verdicts(b)];
  const said = (verdict: string): boolean => Boolean(YES_OR_NO.exec(verdict)?.[1]);
  return sameIf(
    given.length > 1 || expected.length > 1
      ? given.map(said).join() === expected.map(said).join()
      : said(a) === said(b),
  );
}

/** A code has no other wording. */
function compareCodes(a: string, b: string): Comparison | null {
  if (![a, b].some((text) => CODE.test(text)) || ![a, b].every((text) => /^-?[\dA-Za-z]+$/.test(text)))
    return null;
  const [left, right] = [a, b].map((text) => text.toLowerCase().replace(/^(-?)0x0*/, '$1'));
  if (left === right) return 'same';
  const isHexOfOther = [
    [a, b],
    [b, a],
  ].some(([hex = '', decimal]) => /^0x[\da-f]+$/i.test(hex) && String(BigInt(hex)) === decimal);
  // A word in capitals may have a synonym, and a formula a name.
  const areAlike =
    [a, b].every((text) => /\d/.test(text)) ||
    [a, b].every((text) => /(.)\1.*(.)\2|[^aeiouy\d]{4}/i.test(text));
  return isHexOfOther || !areAlike ? 'unknown' : 'different';
}

/** Two dates in figures follow one convention. Against a named month, "03/04/2021" could be either day. */
function compareDates(a: string, b: string): Comparison | null {
  if (!/\d{4}|[a-z]/i.test(a) || !ONLY_A_DATE.test(a) || !ONLY_A_DATE.test(b)) return null;
  const agreements = [false, true].flatMap((isDayFirst) => {
    const [left, right] = [a, b].map((text) => readDate(text, isDayFirst, LEAP_YEAR));
    return left && left.hasYear === right?.hasYear ? [left.time === right.time] : [];
  });
  return new Set(agreements).size === 1 ? sameIf(agreements.includes(true)) : 'unknown';
}

/** Text without what does not change a name or a list of words. Formulas keep their case and their signs. */
function wordsOf(text: string): string {
  if (
    !/^[\p{L}\p{M}\d ,.!'’"&-]+$/u.test(text) ||
    !/\p{L}{3}/u.test(text) ||
    /\d[,.]\d|(?<!\p{L})-/u.test(text)
  )
    return text;
  return text
    .toLowerCase()
    .normalize('NFD')
    .replace(/(?<=[a-z])\p{M}+/gu, '')
    .replace(/^(?:the|an?) |[.!'’"]/g, '')
    .replace(/[ ,-]+/g, ' ')
    .trim();
}
