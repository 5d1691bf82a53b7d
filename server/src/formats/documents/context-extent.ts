import { isBlank } from '../../core/text/lines';
import type { Span } from '../../core/text/span';
import { firstParagraphEnd } from '../../core/trace/split-steps';
import { opensDocument } from '../passages/pasted';
import type { Label } from './labels';
import { THINK_OPENER } from './problem-extent';

/** In characters. An `Answer:` longer than this is the whole reply, so no reasoning stands above it. */
const LONGEST_BARE_ANSWER = 40;

/** The texts of the `Context:` labels that stand right below a problem. */
export function contextBelow(text: string, problemEnd: number, labels: readonly Label[]): Span[] {
  const spans: Span[] = [];
  for (const [index, label] of labels.entries()) {
    const last = spans.at(-1)?.end ?? problemEnd;
    if (label.role !== 'context' || label.start < last || !isBlank(text.slice(last, label.start))) break;
    const [next, afterNext] = [labels[index + 1], labels[index + 2]];
    const stretch = text.slice(label.end, next?.start);
    const isReply =
      next?.role === 'answer' && text.slice(next.end, afterNext?.start).trim().length > LONGEST_BARE_ANSWER;
    const isClosed =
      isReply || (next !== undefined && ['context', 'thinking', 'reasoning'].includes(next.role));
    const length = THINK_OPENER.exec(stretch)?.index ?? (isClosed ? stretch.length : documentsEnd(stretch));
    spans.push({ start: label.end, end: label.end + length });
  }
  return spans;
}

/** The first paragraph, and those after it that open a document of their own. */
function documentsEnd(text: string): number {
  let end = firstParagraphEnd(text);
  while (end < text.length && opensDocument(text.slice(end, end + LONGEST_BARE_ANSWER).split('\n')[0] ?? ''))
    end += firstParagraphEnd(text.slice(end));
  return end;
}
