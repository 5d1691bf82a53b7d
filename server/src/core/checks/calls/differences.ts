import type { Json } from '../../trace/trace';
import { isFields, isList } from './made-calls';
import type { Path } from './report';

export interface Difference {
  readonly path: Path;
  /** Undefined if the call leaves it out. */
  readonly given: Json | undefined;
  readonly expected: Json;
}

const FEWEST_WORDS_OF_PROSE = 5;
/** Beside other arguments, a few words may well be an address or a title, which has only one right form. */
const FEWEST_WORDS_OF_A_MESSAGE = 9;
const CODE = /&&|\|\||\s\|\s|\s--?[a-z]|[{}=]|\w\(|^\s*(?:insert into|update \w+ set|delete from)\b/i;
const CODE_FIELD = /^(?:cmd|command|code|script|sql|patch)$/i;

/** Where given arguments certainly differ from the expected ones. Extra keys are allowed at any depth. */
export function differencesOf(given: Json | undefined, expected: Json, path: Path = []): Difference[] {
  if (isFields(expected) && isFields(given)) {
    return Object.entries(expected).flatMap(([key, value]) =>
      differencesOf(Object.hasOwn(given, key) ? given[key] : undefined, value, [...path, key]),
    );
  }
  if (isList(expected) && isList(given) && given.length === expected.length) {
    return isReordering(given, expected)
      ? []
      : expected.flatMap((value, index) => differencesOf(given[index], value, [...path, index]));
  }
  const isMessage = (value: Json | undefined): boolean =>
    isProse(value, String(path.at(-1)), FEWEST_WORDS_OF_A_MESSAGE);
  const isSame = plainOf(given ?? null) === plainOf(expected) || (isMessage(given) && isMessage(expected));
  return isSame ? [] : [{ path, given, expected }];
}

/** As a hand-over note is, whose words no list of expected calls can foresee. */
export function isAllProse(given: Json | undefined): boolean {
  const entries = isFields(given) ? Object.entries(given) : [];
  return entries.length > 0 && entries.every(([key, value]) => isProse(value, key, FEWEST_WORDS_OF_PROSE));
}

function isProse(value: Json | undefined, key: string, fewestWords: number): boolean {
  if (typeof value !== 'string' || CODE_FIELD.test(key) || CODE.test(value)) return false;
  return value.trim().split(/\s+/, fewestWords).length === fewestWords;
}

/** A list of ids is usually a set, so their order proves nothing. */
function isReordering(given: readonly Json[], expected: readonly Json[]): boolean {
  const sorted = (list: readonly Json[]): string => JSON.stringify(list.toSorted());
  return (
    [...given, ...expected].every((item) => typeof item === 'string') && sorted(given) === sorted(expected)
  );
}

/** Tools take 5 and "5" alike. */
function plainOf(value: Json): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}
