import { lockPassage, type Passage } from '../../core/text/passage';
import type { Span } from '../../core/text/span';

/** A parsed JSON value or table row that remembers its place in the record. Null and `NaN` are `empty`. */
export type Value = { readonly span: Span } & (
  | { readonly type: 'object'; readonly fields: ReadonlyMap<string, Value> }
  | { readonly type: 'list'; readonly items: readonly Value[] }
  | { readonly type: 'string' | 'number' | 'boolean'; readonly text: string; readonly passage: () => Passage }
  | { readonly type: 'empty' }
);

/** The accessors take and give `undefined` for what is absent, so that they chain. */
export type MaybeValue = Value | undefined;

export function at(value: MaybeValue, ...path: readonly (string | number)[]): MaybeValue {
  let found = value;
  for (const key of path) {
    if (typeof key === 'number') found = itemsOf(found).at(key);
    else found = found?.type === 'object' ? found.fields.get(key) : undefined;
  }
  return found?.type === 'empty' ? undefined : found;
}

/** The first of these fields that is present. */
export function firstOf(value: MaybeValue, ...keys: readonly string[]): MaybeValue {
  return keys.map((key) => at(value, key)).find((field) => field !== undefined);
}

export function itemsOf(value: MaybeValue): readonly Value[] {
  return value?.type === 'list' ? value.items : [];
}

/** A list's items, or a single value as a list of one. */
export function oneOrMany(value: MaybeValue): readonly Value[] {
  return value === undefined || value.type === 'list' ? itemsOf(value) : [value];
}

export function fieldsOf(value: MaybeValue): [string, Value][] {
  return value?.type === 'object' ? [...value.fields] : [];
}

/** A string's content, or a number or boolean as it is written. */
export function textOf(value: MaybeValue): string | undefined {
  return value && 'text' in value ? value.text : undefined;
}

export function passageOf(value: MaybeValue): Passage | undefined {
  return value && 'passage' in value ? value.passage() : undefined;
}

export function passagesOf(value: MaybeValue): Passage[] {
  return oneOrMany(value).flatMap((item) => passageOf(item) ?? []);
}

export function numberOf(value: MaybeValue): number | undefined {
  const text = textOf(value)?.trim();
  return text && Number.isFinite(Number(text)) ? Number(text) : undefined;
}

export function flagOf(value: MaybeValue): boolean | undefined {
  const number = numberOf(value);
  if (number === 0 || number === 1) return number === 1;
  const text = textOf(value)?.toLowerCase();
  return text === 'true' || text === 'false' ? text === 'true' : undefined;
}

/** The passage of a value that is there only to keep its place, such as a null among steps. */
export function placeholderPassage(value: Value): Passage {
  const anchors = [{ offset: 0, sourceOffset: value.span.start }];
  return lockPassage({ text: '', anchors, escaping: 'none' }, 'The file has no text here.');
}
