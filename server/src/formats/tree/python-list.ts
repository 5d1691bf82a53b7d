import { decodePassage, lockPassage, slicePassage, sourceSpan, type Passage } from '../../core/text/passage';
import { unescape } from './parse-json';
import type { Value } from './value';

/** A list of strings as Python prints it, which is how pandas writes one into a cell. */
export function pythonList(cell: Passage): Value | undefined {
  if (!cell.text.startsWith('[')) return undefined;
  const items: Value[] = [];
  let end = 0;
  for (const { 0: match, 1: lead = '', index } of cell.text.matchAll(ITEM)) {
    end = index + match.length;
    const content = slicePassage(cell, { start: index + lead.length + 1, end: end - 1 });
    const passage = lockPassage(
      decodePassage(content, ESCAPE, unescape),
      'This text is in a Python list inside a cell.',
    );
    items.push({ type: 'string', text: passage.text, span: sourceSpan(passage), passage: () => passage });
  }
  return items.length > 0 && cell.text.slice(end) === ']'
    ? { type: 'list', items, span: sourceSpan(cell) }
    : undefined;
}

const ITEM = /(^\[|, )(?:'[^'\\]*(?:\\.[^'\\]*)*'|"[^"\\]*(?:\\.[^"\\]*)*")/gy;
const ESCAPE = /\\(?:x[\da-f]{2}|u[\da-f]{4}|[nrt'"\\])/g;
