import { impliedPassage, type Passage } from '../../core/text/passage';
import type { Value } from './value';

export function jsonPassage(value: Value): Passage {
  return impliedPassage(jsonText(value), value.span);
}

export function jsonText({ type, text, items, fields }: Value): string {
  if (type === 'list') return `[${items.map(jsonText).join(', ')}]`;
  if (type !== 'object') return type === 'string' ? JSON.stringify(text) : (text ?? 'null');
  return `{${fields.map(({ path, value }) => `${JSON.stringify(path)}: ${jsonText(value)}`).join(', ')}}`;
}
