import { slicePassage, type Passage } from '../../core/text/passage';
import type { Span } from '../../core/text/span';
import { JsonScanner } from './json-scanner';

/** The JSON values that stand one after another in a text, as lines or with commas between them. */
export function piecesOf(source: Passage): Passage[] {
  return (wholeLinesOf(source.text) ?? valuesIn(source.text)).map((span) => slicePassage(source, span));
}

/** Null unless there are several lines and each is an object, although the last may be cut short. */
export function wholeLinesOf(text: string): Span[] | null {
  const lines: Span[] = [];
  for (let start = 0, next; start < text.length; start = next) {
    next = text.indexOf('\n', start) + 1 || text.length;
    const line = text.slice(start, next).trimEnd();
    if (!line.startsWith('{') || (!line.endsWith('}') && next < text.length)) return null;
    lines.push({ start, end: start + line.length });
  }
  return lines.length > 1 ? lines : null;
}

function valuesIn(text: string): Span[] {
  const bytes = Buffer.from(text);
  const scanner = new JsonScanner(null, false);
  let [byte, offset] = [0, 0];
  const offsetAt = (next: number): number => {
    offset += bytes.toString('utf8', byte, next).length;
    byte = next;
    return offset;
  };
  const cuts = [...scanner.scan(bytes), ...scanner.finish()];
  return cuts.map(({ start, end }) => ({ start: offsetAt(start), end: offsetAt(end) }));
}
