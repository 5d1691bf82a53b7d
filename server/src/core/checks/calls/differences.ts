import { isFields } from '../../../protocol/vocabulary';
import type { Json } from '../../trace/trace';
import { isList } from './made-calls';
import type { Path } from './report';

export interface Difference {
  readonly path: Path;
  /** Undefined if the call leaves it out. */
  readonly given: Json | undefined;
  readonly expected: Json;
}

type Fields = Readonly<Record<string, Json>>;

const FEWEST_WORDS_OF_A_SENTENCE = 4;
const FEWEST_WORDS_OF_PROSE = 5;
/** Beside other arguments, a few words may well be an address or a title, which has only one right form. */
const FEWEST_WORDS_OF_A_MESSAGE = 9;
const CODE = /&&|\|\||\s\|\s|\s--?[a-z]|[{}=]|\w\(|^\s*(?:insert into|update \w+ set|delete from)\b/i;
/** Most words of an address or a title start with a capital or a digit. */
const LEAST_SHARE_OF_PLAIN_WORDS = 1 / 3;
const SIDE = /^(?:old|new|from|to|source|target)_?/i;
const CODE_FIELD = /^(?:cmd|command|argv?|args|code|script|sql|patch)$/i;

/** Where given arguments certainly differ from the expected ones. Extra keys are allowed at any depth. */
export function differencesOf(given: Json | undefined, expected: Json, path: Path = []): Difference[] {
  if (isFields(expected) && isFields(given)) {
    const sets = Object.keys(expected).filter((key) => isSet(key, expected[key]) && isSet(key, given[key]));
    const reordered = sets.filter((key) => holdSameRows(given, expected, [key]));
    // Old ids and new ones go in pairs, so they may only be reordered together.
    const alongside = (key: string): string[] =>
      reordered.filter((other) => subjectOf(other) === subjectOf(key));
    return Object.entries(expected).flatMap(([key, value]): Difference | Difference[] => {
      const [own, at] = [Object.hasOwn(given, key) ? given[key] : undefined, [...path, key]];
      if (!sets.includes(key)) return differencesOf(own, value, at);
      if (!reordered.includes(key)) return { path: at, given: own, expected: value };
      return holdSameRows(given, expected, alongside(key)) ? [] : differencesOf(own, value, at);
    });
  }
  if (isList(expected) && isList(given) && given.length === expected.length)
    return expected.flatMap((value, index) => differencesOf(given[index], value, [...path, index]));
  const isMessage = (value: Json | undefined): boolean =>
    isProse(value, String(path.at(-1)), FEWEST_WORDS_OF_A_MESSAGE);
  const isSame =
    plainOf(given ?? null) === plainOf(expected) ||
    isSameNumber(given, expected) ||
    isSameNumber(expected, given) ||
    (isMessage(given) && isMessage(expected));
  return isSame ? [] : [{ path, given, expected }];
}

/** As a hand-over note is, whose words no list of expected calls can foresee. */
export function isAllProse(given: Json | undefined): boolean {
  const entries = isFields(given) ? Object.entries(given) : [];
  return entries.length > 0 && entries.every(([key, value]) => isProse(value, key, FEWEST_WORDS_OF_PROSE));
}

function isProse(value: Json | undefined, key: string, fewestWords: number): boolean {
  if (typeof value !== 'string' || CODE_FIELD.test(key)) return false;
  const words = value.trim().split(/\s+/, 100);
  if (
    words.filter((word) => !/^\W*[\p{Lu}\d]/u.test(word)).length <
    LEAST_SHARE_OF_PLAIN_WORDS * words.length
  )
    return false;
  return isSentence(value)
    ? words.length >= FEWEST_WORDS_OF_A_SENTENCE
    : words.length >= fewestWords && !CODE.test(value);
}

function isSentence(text: string): boolean {
  return /^\s*\p{Lu}\p{Ll}*[ ,'’]/u.test(text) && /[.!?]["')]?$/.test(text.trimEnd().slice(-2));
}

/** A list of ids is usually a set, so their order proves nothing. A command's words are none, and nor is a point. */
function isSet(key: string, value: Json | undefined): boolean {
  const isId = (item: Json): boolean =>
    typeof item === 'string' || (typeof item === 'number' && /ids$/i.test(key));
  return isList(value) && value.length > 1 && !CODE_FIELD.test(key) && value.every(isId);
}

function subjectOf(key: string): string {
  return key.replace(SIDE, '').toLowerCase();
}

/** Whether the lists under these keys, read side by side, make the same rows in any order. */
function holdSameRows(a: Fields, b: Fields, keys: readonly string[]): boolean {
  const rowsOf = (fields: Fields): string => {
    const lists = keys.map((key) => fields[key]).filter(isList);
    const rows = lists[0]?.map((_, row) => JSON.stringify(lists.map((list) => plainOf(list[row] ?? null))));
    return String(rows?.sort());
  };
  return rowsOf(a) === rowsOf(b);
}

/** Tools take 5 and "5" alike. */
function plainOf(value: Json): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** Two strings stay strings: version "1.10" is not "1.1". */
function isSameNumber(a: Json | undefined, b: Json | undefined): boolean {
  return typeof a === 'number' && typeof b === 'string' && /^-?\d+\.\d+$/.test(b) && Number(b) === a;
}
