import { textAt, type Span } from '../../text/span';
import { markedAnswers } from './marked';

interface Text {
  readonly text: string;
}

/** What a model wrote for a problem. A `Reasoning` fits. */
export interface Attempt {
  readonly problem: Text | null;
  readonly steps: readonly (Text & { readonly channel: 'thinking' | 'reply' })[];
  readonly answer: Text | null;
}

export interface FinalAnswer {
  readonly text: string;
  /** A step's index, or the closing answer. */
  readonly place: number | 'answer';
  /** Within the text of the place. */
  readonly span: Span;
  /** The trace marks it as its answer. Otherwise it is our reading of the closing sentence. */
  readonly isStated: boolean;
}

const NUMBER = /-?\d+(?:,\d{3})*(?:\.\d+)?/g;

export function finalAnswer(attempt: Attempt): FinalAnswer | null {
  const text = (attempt.answer ?? attempt.steps.at(-1))?.text ?? '';
  const place = attempt.answer ? 'answer' : attempt.steps.length - 1;
  const marked = markedAnswers(text).at(-1);
  const number = [...text.matchAll(NUMBER)].at(-1);
  const span = marked ?? (number && { start: number.index, end: number.index + number[0].length });
  return span ? { text: textAt(text, span), place, span, isStated: marked !== undefined } : null;
}
