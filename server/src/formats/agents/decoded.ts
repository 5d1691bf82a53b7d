import { tryJson } from '../tree/parse-json';
import type { Value } from '../tree/value';

const ENCODED = /^\s*[[{"]/;

/** What a string of JSON holds, however often it was encoded. Any other value stays as it is. */
export function decoded(value: Value): Value {
  const text = value.type === 'string' && ENCODED.test(value.text ?? '') ? value.passage : undefined;
  const inner = text && tryJson(text);
  return inner?.exists ? decoded(inner) : value;
}
