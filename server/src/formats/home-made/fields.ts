import type { FieldCandidates, FieldRole } from '../field-map';
import { at, fieldsOf, itemsOf, oneOrMany, textOf, type MaybeValue, type Value } from '../tree/value';
import { plainName } from './field-names';

export interface Field {
  readonly path: string;
  readonly value: Value;
}

/** The object's fields that have one of these names, in the order of the names. Empty fields are left out. */
export function fieldsNamed(object: MaybeValue, names: readonly string[]): Field[] {
  return fieldsOf(object)
    .map(([path, value]) => ({ path, value, rank: names.indexOf(plainName(path)) }))
    .filter(({ value, rank }) => rank >= 0 && value.type !== 'empty')
    .sort((a, b) => a.rank - b.rank);
}

export function fieldsEndingIn(object: MaybeValue, ending: RegExp): Field[] {
  return fieldsOf(object).flatMap(([path, value]) => (ending.test(plainName(path)) ? { path, value } : []));
}

export function valueNamed(object: MaybeValue, names: readonly string[]): MaybeValue {
  return fieldsNamed(object, names)[0]?.value;
}

/** Follows `a.b`, `a[0].b`, `a.0.b` or `a[].b`. A key that meets a list is taken from each item. Case is free. */
export function valueAtPath(record: Value, path: string): MaybeValue {
  const keys = path.split(PATH_SEPARATOR).filter((key) => key !== '' && key !== '*');
  return child(record, path) ?? keys.reduce<MaybeValue>(child, record);
}

/** Every path that leads to text, longest text first: reasoning is usually the longest. */
export function textFields(record: Value, types: readonly Value['type'][] = ['string']): Field[] {
  const walk = (value: Value, path: string, depth: number): Field[] => {
    const first = oneOrMany(value)[0];
    if (first && types.includes(first.type)) return [{ path, value }];
    if (depth === 0) return [];
    return fieldsOf(first).flatMap(([key, field]) => walk(field, path ? `${path}.${key}` : key, depth - 1));
  };
  const length = ({ value }: Field): number => value.span.end - value.span.start;
  return walk(record, '', DEEPEST_CANDIDATE).sort((a, b) => length(b) - length(a));
}

export function candidatesFor(role: FieldRole, fields: readonly Field[]): FieldCandidates {
  return {
    role,
    fields: fields.slice(0, MOST_CANDIDATES).map(({ path, value }) => ({
      path,
      preview: (textOf(oneOrMany(value)[0]) ?? '').slice(0, PREVIEW_LENGTH).replace(/\s+/g, ' '),
    })),
  };
}

const PATH_SEPARATOR = /[.[\]]/;
const INDEX = /^-?\d+$/;
const DEEPEST_CANDIDATE = 4;
const MOST_CANDIDATES = 12;
const PREVIEW_LENGTH = 80;

function child(value: MaybeValue, key: string): MaybeValue {
  if (value?.type !== 'list') {
    return (fieldsOf(value).find(([name]) => name === key) ??
      fieldsOf(value).find(([name]) => plainName(name) === plainName(key)))?.[1];
  }
  if (INDEX.test(key)) return at(value, Number(key));
  const items = itemsOf(value).flatMap((item) => oneOrMany(child(item, key)));
  return items.length > 0 ? { type: 'list', items, span: value.span } : undefined;
}
