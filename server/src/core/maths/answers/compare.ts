import { DATE, readDate } from '../calendar';
import { sameIf, type Comparison } from './comparison';
import { letterNamed, optionNamed, type Option } from './options';
import { compareMaths } from './structures';
import { tidied } from './tidy';

/** Longer answers are compared only as text or as JSON. */
const MAX_MATHS_LENGTH = 600;
const YES_OR_NO = /^(?:(yes|true)|no|false)(?:$|[,.!:;] | [-—] )/i;
const JSON_SHAPE = /^\{\s*"|^\[\s*["{]/;
const ONLY_A_DATE = new RegExp(`^${DATE}$`, 'i');
const LEAP_YEAR = 2004;
const ONLY_BRACKETS = /^[()[\]{}<> ]+$/;

/** Compares an answer with a reference or another answer. `options` are those of the problem, if it is multiple-choice. */
export function compareAnswers(a: string, b: string, options: readonly Option[] = []): Comparison {
  if (JSON_SHAPE.test(a.trim()) || JSON_SHAPE.test(b.trim())) return compareJson(a, b, options);
  const [left, right] = [tidied(a), tidied(b)];
  if (wordsOf(left) === wordsOf(right)) return 'same';
  if (Math.max(left.length, right.length) > MAX_MATHS_LENGTH) return 'unknown';
  if (ONLY_BRACKETS.test(left) && ONLY_BRACKETS.test(right))
    return sameIf(left.replaceAll(' ', '') === right.replaceAll(' ', ''));
  return (
    compareOptions(left, right, options) ??
    compareYesOrNo(left, right) ??
    compareDates(left, right) ??
    compareMaths(left, right)
  );
}

function compareOptions(a: string, b: string, options: readonly Option[]): Comparison | null {
  const [left, right] = [a, b].map((answer) => {
    if (options.length === 0) return letterNamed(answer);
    const byValue = (): Option | undefined =>
      options.find(({ text }) => compareAnswers(answer, text) === 'same');
    return (optionNamed(answer, options) ?? byValue())?.letter ?? null;
  });
  if (left && right) return sameIf(left === right);
  const letter = letterNamed(a) ?? letterNamed(b);
  if (letter === null) return null;
  const other = letterNamed(a) ? b : a;
  const option = options.find((candidate) => candidate.letter === letter);
  if (option)
    return /^(?:none\b|(?:choices?|options?)[ _]|[A-J](?:[,/]| and | or ))/i.test(other)
      ? 'different'
      : compareAnswers(other, option.text);
  // Without the options, "B) Paris" can still be held against "Paris", but a bare "B" cannot.
  const text = /^\(?[A-J][).:] (.+)/.exec(letterNamed(a) ? a : b)?.[1];
  if (text) return compareAnswers(other, text);
  return /[A-J]/.test(letterNamed(a) ? a : b) ? 'unknown' : null;
}

function compareYesOrNo(a: string, b: string): Comparison | null {
  const [left, right] = [YES_OR_NO.exec(a), YES_OR_NO.exec(b)];
  return left && right && sameIf(Boolean(left[1]) === Boolean(right[1]));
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

function compareJson(a: string, b: string, options: readonly Option[]): Comparison {
  const [left, right] = [parsed(a), parsed(b)];
  if (isObject(left) && isObject(right)) return sameIf(JSON.stringify(left) === JSON.stringify(right));
  const [wrapper, plain] = isObject(left) ? [left, b] : [right, a];
  const field = isObject(wrapper) ? (wrapper.answer ?? wrapper.final_answer) : undefined;
  const isScalar = typeof field === 'string' || typeof field === 'number' || typeof field === 'boolean';
  return isScalar
    ? compareAnswers(String(field), plain, options)
    : a.trim() === b.trim()
      ? 'same'
      : 'unknown';
}

/** With each object's keys in order. Undefined for text that is not JSON, or is nested too deeply to walk. */
function parsed(text: string): unknown {
  try {
    return JSON.parse(text, (_, item: unknown) =>
      isObject(item) && !Array.isArray(item)
        ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1)))
        : item,
    );
  } catch {
    return undefined;
  }
}

function isObject(value: unknown): value is Readonly<Record<string, unknown>> {
  return typeof value === 'object' && value !== null;
}

/** Text without what does not change a name or a list of words. Formulas keep their case and their signs. */
function wordsOf(text: string): string {
  if (!/^[\p{L}\d ,.!'’"&-]+$/u.test(text) || !/\p{L}{3}/u.test(text) || /\d[,.]\d|(?<!\p{L})-/u.test(text))
    return text;
  return text
    .toLowerCase()
    .replace(/^(?:the|an?) |[.!'’"]/g, '')
    .replace(/[ ,-]+/g, ' ')
    .trim();
}
