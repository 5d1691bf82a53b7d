import type { Span } from '../../text/span';

const MARKED = /(?<=\\boxed\{)(?:[^{}]|\{[^{}]*\})*(?=\})|(?<=#### |answer(?: is|:) \*{0,2})[^*\n]+/gi;

/** Each stretch that the text marks as its answer, in order. */
export function markedAnswers(text: string): Span[] {
  return [...text.matchAll(MARKED)].map((match) => ({ start: match.index, end: match.index + match[0].length }));
}
