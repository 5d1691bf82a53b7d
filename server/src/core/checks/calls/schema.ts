import { Validator, type OutputUnit, type Schema } from '@cfworker/json-schema';
import { isFields } from '../../../protocol/vocabulary';
import { brief } from '../../text/brief';
import type { Json, Tool } from '../../trace/trace';
import { isList } from './made-calls';
import { pathText, valueText, type Path } from './report';

export interface Breach {
  readonly path: Path;
  /** Such as `count is "two", where the schema wants integer`. */
  readonly text: string;
}

/** Gemini writes types in capitals, and declarations made from Python often keep its names. */
const TYPES = new Map([
  ...['string', 'number', 'integer', 'boolean', 'array', 'object', 'null'].map(
    (type) => [type, type] as const,
  ),
  ...Object.entries({ str: 'string', float: 'number', int: 'integer', bool: 'boolean' }),
  ...Object.entries({ list: 'array', tuple: 'array', dict: 'object' }),
]);
/** Each may double the work. */
const MOST_REFERENCES = 20;
/** They only say that some part is wrong, which a later error names. */
const WRAPPERS = new Set(['properties', 'items', 'prefixItems', 'allOf', '$ref', 'if']);

/** The first way in which arguments break the tool's schema. Null also if the schema cannot be used. */
export function breachOf(given: Json, { schema }: Tool): Breach | null {
  if (schema === null) return null;
  try {
    const { errors } = new Validator(standardised(schema)).validate(withoutUnset(given, schema));
    const error = errors.find(({ keyword }) => !WRAPPERS.has(keyword));
    return error ? explained(error, errors, given) : null;
  } catch {
    return null;
  }
}

/** Patterns go, since one from a log could run for ever, and formats, which few servers enforce. */
function standardised(schema: Json): Schema {
  const text = JSON.stringify(schema);
  const keepsReferences = text.split('"$ref"').length <= MOST_REFERENCES + 1;
  return JSON.parse(text, (_, part: Json): unknown => {
    if (!isFields(part)) return part;
    const isDropped = (key: string): boolean =>
      key === 'patternProperties' ||
      (key === 'additionalProperties' && 'patternProperties' in part) ||
      (typeof part[key] === 'string' &&
        (/^(?:pattern|format|type)$/.test(key) || (key === '$ref' && !keepsReferences)));
    const kept = Object.entries(part).filter(([key]) => !isDropped(key));
    const type = typeof part['type'] === 'string' && TYPES.get(part['type'].toLowerCase());
    return {
      // Without their patterns, the choices may overlap.
      ...Object.fromEntries(kept.map(([key, value]) => [key === 'oneOf' ? 'anyOf' : key, value])),
      ...(type && { type: part['nullable'] === true ? [type, 'null'] : type }),
    };
  }) as Schema;
}

/** Models write null for an optional argument that they do not use. */
function withoutUnset(given: Json, schema: Json | undefined): Json {
  const { required, properties, items } = isFields(schema) ? schema : {};
  if (isList(given)) return given.map((item) => withoutUnset(item, items));
  // Behind a reference or a choice, it is not plain what is required.
  if (!isFields(given) || !isFields(properties)) return given;
  const set = Object.entries(given).filter(
    ([key, value]) => value !== null || (isList(required) && required.includes(key)),
  );
  return Object.fromEntries(set.map(([key, value]) => [key, withoutUnset(value, properties[key])]));
}

function explained(error: OutputUnit, errors: readonly OutputUnit[], given: Json): Breach {
  const isExtra = error.keyword === 'additionalProperties';
  const { keyword, instanceLocation, error: words } = (isExtra && errors[errors.indexOf(error) + 1]) || error;
  const { path, value } = located(instanceLocation, given);
  const name = path.length > 0 ? pathText(path) : 'the whole';
  if (keyword === 'false') return { path, text: `${name} is not one of its arguments` };
  if (keyword === 'required') {
    const missing = pathText([...path, /"(.*)"/s.exec(words)?.[1] ?? '']);
    return { path, text: `${missing} is required, and missing` };
  }
  const wanted = /(?:Expected|does not match any of) (.*)\.$/s.exec(words)?.[1];
  const rule = wanted ? `where the schema wants ${brief(wanted)}` : `which breaks the schema's "${keyword}"`;
  return { path, text: `${name} is ${valueText(value ?? null)}, ${rule}` };
}

function located(pointer: string, root: Json): { path: Path; value: Json | undefined } {
  let value: Json | undefined = root;
  const path = pointer
    .split('/')
    .slice(1)
    .map((part) => {
      const key = decodeURI(part).replaceAll('~1', '/').replaceAll('~0', '~');
      const holder = value;
      value = isList(holder) ? holder[Number(key)] : isFields(holder) ? holder[key] : undefined;
      return isList(holder) ? Number(key) : key;
    });
  return { path, value };
}
