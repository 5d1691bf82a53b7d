import { isBlank, linesOf } from '../../text/lines';
import { hasCalculation } from '../../trace/reply';
import { firstParagraphEnd } from '../../trace/split-steps';
import type { Label } from './labels';

export const STATED_ANSWER = /\\boxed|\banswer(?: is\b|[*:])|^#### *-?\d|\btherefore\b|\bthus\b|\bhence\b/im;
export const THINK_OPENER = /^[ \t]*<(?:think|thinking)>/im;
const STARTS_STEP = /^[\s#*]*(?:step \d|\d+[.)] |okay\b|ok\b|let\b|first\b|so\b|hmm|well\b|i |we )/i;
const MOST_PROBLEM_PARAGRAPHS = 4;

/** The first paragraph, or the first few where they lead up to a question. */
export function questionEnd(text: string): number {
  const first = firstParagraphEnd(text);
  let end = first;
  for (let count = 1; !text.slice(0, end).includes('?') && count < MOST_PROBLEM_PARAGRAPHS; count++) {
    const next = text.slice(end, end + firstParagraphEnd(text.slice(end)));
    if (hasCalculation(next) || STARTS_STEP.test(next)) return first;
    end += next.length;
  }
  return text.slice(0, end).trimEnd().endsWith('?') && !isBlank(text.slice(end)) ? end : first;
}

/** The problem runs to a label that opens the reasoning. Without one, it ends with its question. */
export function endOfProblem(text: string, opening: Label, later: readonly Label[]): number {
  const next = later[0];
  const opener = THINK_OPENER.exec(text.slice(opening.end));
  const limit = Math.min(next?.start ?? text.length, opener ? opening.end + opener.index : text.length);
  const stretch = text.slice(opening.end, limit);
  const paragraph = questionEnd(stretch);
  const opensReasoning = (label: Label): boolean => label.role === 'thinking' || label.role === 'reasoning';
  if (limit < (next?.start ?? text.length)) return limit;
  // "Solution:" also turns up in the middle of reasoning, where a calculation comes before it.
  if (
    next &&
    opensReasoning(next) &&
    (next.name === 'reasoning' || !hasCalculation(stretch.slice(paragraph)))
  )
    return limit;
  if (paragraph < stretch.length || next?.role === 'reference') return opening.end + paragraph;
  const lines = linesOf(stretch).filter((line) => !isBlank(line.text));
  const question = lines.find((line) => line.text.trimEnd().endsWith('?')) ?? lines[0];
  const rest = stretch.slice(question?.end);
  return question && (hasCalculation(rest) || STATED_ANSWER.test(rest)) ? opening.end + question.end : limit;
}
