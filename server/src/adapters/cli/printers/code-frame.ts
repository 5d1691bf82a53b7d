import stringWidth from 'string-width';
import type { Span } from '../../../core/text/span';
import { clipEnd, clipStart, inert } from '../terminal/text';

export interface CodeFrame {
  readonly line: string;
  readonly underline: string;
}

/** The least that is shown on each side of a long quote. */
const MIN_CONTEXT = 12;

/** The decoded text around a span, on one line that fits the columns, and the marks to print below it. */
export function codeFrame(text: string, span: Span, columns: number): CodeFrame {
  const quote = clipEnd(inert(text.slice(span.start, span.end)), columns - 2 * MIN_CONTEXT);
  const quoteWidth = stringWidth(quote);
  const room = columns - quoteWidth;
  const following = inert(text.slice(span.end, span.end + 2 * columns));
  const roomAfter = Math.min(stringWidth(following), Math.floor(room / 3));
  const before = clipStart(
    inert(text.slice(Math.max(0, span.start - 2 * columns), span.start)),
    room - roomAfter,
  );
  const after = clipEnd(following, room - stringWidth(before));
  return {
    line: before + quote + after,
    underline: ' '.repeat(stringWidth(before)) + '~'.repeat(Math.max(1, quoteWidth)),
  };
}
