import type { FieldCandidates, FieldMap, FieldRole } from '../field-map';
import { Unreadable } from '../record';
import { ABSENT, plainName, Value, type Field } from '../tree/value';
import { roleOfName } from './names';

/** Follows `a.b`, `a[0].b`, `a.0.b` or `a[].b`. A key that meets a list is taken from each item. Case is free. */
export function valueAtPath(record: Value, path: string | undefined): Value {
  if (path === undefined) return ABSENT;
  const keys = path.split(/[.[\]]/).filter((key) => key !== '' && key !== '*');
  return child(record, path).or(keys.reduce(child, record));
}

/** Throws if the map names a field for the role, and the record has no such field. */
export function mappedValue(record: Value, role: FieldRole, { [role]: path }: FieldMap): Value {
  const value = valueAtPath(record, path);
  if (value.exists || path === undefined) return value;
  throw askForMap(role, `This record has no field "${path}".`, textFields(record));
}

export function roleOfPath(path = ''): FieldRole | undefined {
  return roleOfName(path.slice(path.lastIndexOf('.') + 1));
}

/** Every path that leads to text, longest text first: reasoning is usually the longest. */
export function textFields(record: Value, types: readonly Value['type'][] = ['string']): Field[] {
  const walk = (value: Value, outer: string, depth: number): Field[] => {
    const [first = ABSENT] = value.oneOrMany;
    if (types.includes(first.type)) return [{ path: outer, value }];
    if (depth === 0) return [];
    return first.fields.flatMap(({ path, value }) =>
      walk(value, outer ? `${outer}.${path}` : path, depth - 1),
    );
  };
  const length = ({ value }: Field): number => value.span.end - value.span.start;
  return walk(record, '', DEEPEST_CANDIDATE).sort((a, b) => length(b) - length(a));
}

export function candidatesFor(role: FieldRole, fields: readonly Field[]): FieldCandidates {
  const candidates = fields.slice(0, MOST_CANDIDATES).map(({ path, value }) => ({
    path,
    preview: (value.oneOrMany[0]?.text ?? '').slice(0, PREVIEW_LENGTH).replace(/\s+/g, ' '),
  }));
  return { role, fields: candidates };
}

export function askForMap(role: FieldRole, cause: string, fields: readonly Field[]): Unreadable {
  const candidates = candidatesFor(role, fields);
  const paths = candidates.fields.map(({ path }) => path);
  if (paths[0] === undefined) return new Unreadable(`${cause} It holds no text.`);
  const advice = `Candidates: ${paths.join(', ')}. Name one, as in --map ${role}=${paths[0]}.`;
  return new Unreadable(`${cause} ${advice}`, { candidates });
}

const DEEPEST_CANDIDATE = 4;
const MOST_CANDIDATES = 12;
const PREVIEW_LENGTH = 80;

function child(value: Value, key: string): Value {
  if (value.type !== 'list') {
    const exact = value.fields.find(({ path }) => path === key);
    return (exact ?? value.fields.find(({ name }) => name === plainName(key)))?.value ?? ABSENT;
  }
  if (/^-?\d+$/.test(key)) return value.at(Number(key));
  const items = value.items.flatMap((item) => child(item, key).oneOrMany);
  return items.length > 0 ? new Value('list', value.span, { items }) : ABSENT;
}
