// Which of a reply's boxes make up its answer.
import { textAt, type Span } from '../../text/span';
import { compareAnswers } from './compare';
import { markedAnswers } from './marked';

const BETWEEN_BOXES =
  /^\}(?:[\s$,;]|\\[()[\],; ]|\\q?quad|\\text\{ ?|\}){0,12}?(?:[,;]|and|or|\\q?quad)(?:[\s$,}]|\\[()[\],; ]|\\q?quad|\\text\{ ?|and|or){0,12}(?:[a-z](?:_\d)? ?= ?)?\\?boxed\{$/;
const TAKES_BACK =
  /\b(?:wait|actually|mistake|correct(?:ion|ed|ing)|oops|sorry|recheck\w*|re-?evaluat\w+|instead)\b/i;

/** The last of the enclosures in a text, with those that stand in a row with it, as in "\boxed{1} and \boxed{2}". */
export function lastRow(text: string, enclosures: readonly Span[]): Span[] {
  const row: Span[] = [];
  for (const span of enclosures.toReversed()) {
    if (row[0] && !BETWEEN_BOXES.test(text.slice(span.end, row[0].start))) break;
    row.unshift(span);
  }
  return row;
}

/** The different values that a reply boxes, in order, but for those that it takes back. */
export function standingBoxes(reply: string): string[] {
  const spans = markedAnswers(reply).flatMap(({ by, span }) => (by === 'enclosure' ? span : []));
  const first = spans.findLastIndex(
    (span, at) => at > 0 && TAKES_BACK.test(reply.slice(spans[at - 1]?.end, span.start)),
  );
  return [...new Set(spans.slice(Math.max(0, first)).map((span) => textAt(reply, span)))];
}

/** The values as one list. One that is boxed twice running counts once. */
export function listed(values: readonly string[]): string {
  return values
    .filter((value, at) => at === 0 || compareAnswers(values[at - 1] ?? '', value) !== 'same')
    .join(', ');
}
