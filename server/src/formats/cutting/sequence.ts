import { slicePassage, type Passage } from '../../core/text/passage';
import { JsonScanner } from './json-scanner';

/** The JSON values that stand one after another in a text, as lines or with commas between them. */
export function piecesOf(source: Passage): Passage[] {
  const bytes = Buffer.from(source.text);
  const scanner = new JsonScanner(null, false);
  let [byte, offset] = [0, 0];
  const offsetAt = (next: number): number => {
    offset += bytes.toString('utf8', byte, next).length;
    byte = next;
    return offset;
  };
  return [...scanner.scan(bytes), ...scanner.finish()].map(({ start, end }) =>
    slicePassage(source, { start: offsetAt(start), end: offsetAt(end) }),
  );
}
