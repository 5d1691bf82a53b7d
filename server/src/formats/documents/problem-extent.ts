import { hasCalculation } from '../../core/trace/calculation';
import { isBlank, linesOf } from '../../core/text/lines';
import { firstParagraphEnd } from '../../core/trace/split-steps';
import type { Label } from './labels';

export const STATED_ANSWER = /\\boxed|\banswer(?: is\b|[*:])|^#### *-?\d|\btherefore\b|\bthus\b|\bhence\b/im;
export const THINK_OPENER = /^[ \t]*<(?:think|thinking)>/im;
const VERBS = 'find|compute|calculate|determine|simplify|evaluate|express|prove|solve|count|enter';
const REQUEST = new RegExp(String.raw`\?|\b(?:${VERBS})\b`, 'i');
const QUESTION = new RegExp(String.raw`\?|(?:^|[.,] )(?:${VERBS})\b`, 'i');
const MARKED_STEP = /^[\s#*]*(?:step \d|\d+[.)] )/i;
const STARTS_REASONING =
  /^\s*(?:okay|ok|alright|let's|let me|first|so|hmm|well|i|we|to (?:solve|find|determine))\b/i;
const MOST_PROBLEM_PARAGRAPHS = 6;

/**
 * The first paragraph, or the first few where they lead up to what is asked. Above marked steps, a later paragraph
 * that asks again also belongs to the problem.
 */
export function questionEnd(text: string): number {
  const paragraphs = [text.slice(0, firstParagraphEnd(text))];
  const endOf = (index: number): number => paragraphs.slice(0, Math.max(0, index) + 1).join('').length;
  const asks = (paragraph: string): boolean => QUESTION.test(paragraph);
  while (paragraphs.length < MOST_PROBLEM_PARAGRAPHS) {
    const rest = text.slice(endOf(paragraphs.length));
    if (MARKED_STEP.test(rest)) return endOf(paragraphs.findLastIndex(asks));
    if (rest === '' || STARTS_REASONING.test(rest)) break;
    paragraphs.push(rest.slice(0, firstParagraphEnd(rest)));
  }
  const asked = REQUEST.test(paragraphs[0] ?? '') ? 0 : paragraphs.findIndex(asks);
  const isReasoning = isBlank(text.slice(endOf(asked))) || hasCalculation(paragraphs[asked] ?? '');
  return endOf(isReasoning ? 0 : asked);
}

/** The problem runs to a label that opens the reasoning. Without one, it ends with its question. */
export function endOfProblem(text: string, opening: Label, later: readonly Label[]): number {
  const next = later[0];
  const opener = THINK_OPENER.exec(text.slice(opening.end));
  const limit = Math.min(next?.start ?? text.length, opener ? opening.end + opener.index : text.length);
  if (limit < (next?.start ?? text.length) || next?.name === 'reasoning') return limit;
  const stretch = text.slice(opening.end, limit);
  const paragraph = questionEnd(stretch);
  // "Solution:" also turns up in the middle of reasoning, where a calculation comes before it.
  const opensReasoning = next?.role === 'thinking' || next?.role === 'reasoning';
  if (opensReasoning && !hasCalculation(stretch.slice(paragraph))) return limit;
  if (paragraph < stretch.length || next?.role === 'reference') return opening.end + paragraph;
  const lines = linesOf(stretch).filter((line) => !isBlank(line.text));
  const question = lines.find((line) => line.text.trimEnd().endsWith('?')) ?? lines[0];
  const rest = stretch.slice(question?.end);
  return question && (hasCalculation(rest) || STATED_ANSWER.test(rest)) ? opening.end + question.end : limit;
}
