import { withoutConfidence } from '../../text/confidence';
import { Memo } from '../../text/memo';
import { withoutRecheckNotes } from '../../text/recheck-note';
import { textAt, type Span } from '../../text/span';
import { lastRow, listed } from './boxed-answer';
import { closingOf, withoutCitations } from './closing';
import { markedAnswers } from './marked';
import {
  answerAt,
  DECLINES,
  IS_A_NUMERAL,
  narrowed,
  NEXT_WORD,
  OPENS_WORKING,
  questionIn,
  STARTS_AS_VALUE,
  type FinalAnswer,
  type Part,
  type Question,
} from './offered';
import { letterNamed } from './options';
import { sentencesOf, trimmed } from './sentences';
import { CLOSING_STEPS, closingObject, closingValue, standsOut, unmarkedAnswer } from './unmarked';

export type { FinalAnswer };

interface Text {
  readonly text: string;
}

/** What a model wrote for a problem. A `Reasoning` fits. */
export interface Attempt {
  readonly problem: Text | null;
  readonly steps: readonly (Text & { readonly channel: 'thinking' | 'reply' })[];
  readonly answer: Text | null;
}

/** "The answer is the sum of these:" only says how to get it. */
const IS_A_REMARK = /:$|^the (?:number|sum|product|total|value|result|one|[a-z]+est)\b/;
const JSON_SHAPE = /^\{\s*"[^]*\}$|^\[\s*["{][^]*\]$/;

/** The answer that the reader of a trace is left with. A draft in the thinking counts only if nothing follows it. */
export function finalAnswer(written: Attempt, memo = Memo.forOneRun()): FinalAnswer | null {
  const attempt = withoutCitations(written);
  const run = closingOf(attempt);
  if (run) {
    const found = finalAnswer(run.attempt, memo);
    if (!found || (run.endsOnCall && !found.isStated)) return null;
    return found.place === 'answer' ? { ...found, place: run.answerPlace } : found;
  }
  const problem = attempt.problem?.text ?? '';
  // Most answers are boxed, and need no question.
  let read: Question | undefined;
  const question = (): Question => (read ??= memo.read(questionIn, problem));
  const steps = attempt.steps
    .map(({ text, channel }, place) => ({
      text: withoutConfidence(withoutRecheckNotes(text), problem),
      channel,
      place,
    }))
    .filter(hasText);
  const reply = steps.filter((step) => step.channel === 'reply');
  const given = attempt.answer?.text ?? '';
  const whole = trimmed(given, { start: 0, end: given.length });
  if (JSON_SHAPE.test(textAt(given, whole)))
    return answerAt({ text: given, place: 'answer' }, whole, whole, true);
  const closing: Part = { text: withoutConfidence(given, problem), place: 'answer' };
  if (!hasText(closing)) return answerIn(reply.length > 0 ? reply : steps, question);

  if (sentencesOf(closing.text).length === 1 && markedAnswers(closing.text).length === 0) {
    const answer =
      closingObject([closing]) ??
      narrowed(closing, trimmed(closing.text, { start: 0, end: given.length }), question());
    return DECLINES.test(answer.text) ? null : answer;
  }
  return answerIn([closing], question) ?? answerIn(reply, question);
}

/** The answer that one text gives, such as a worked solution or a user's suggestion. */
export function answerInText(text: string, problem: Text | null, memo?: Memo): FinalAnswer | null {
  return finalAnswer({ problem, steps: [{ text, channel: 'reply' }], answer: null }, memo);
}

function answerIn(parts: readonly Part[], question: () => Question): FinalAnswer | null {
  const marked = lastMarked(parts, question);
  if (marked?.isStated) return marked;
  if (!marked) return unmarkedAnswer(parts, question());
  // A heading such as "Final answer" may lead into a few sentences, of which the last has the result.
  const closing = closingValue(parts, question());
  return closing && standsOut(closing) ? closing : marked;
}

function lastMarked(parts: readonly Part[], question: () => Question): FinalAnswer | null {
  let inWords: FinalAnswer | null = null;
  for (const [index, part] of [...parts.entries()].reverse()) {
    const isAtAnEnd = index === 0 || index >= parts.length - CLOSING_STEPS;
    const marks = markedAnswers(part.text, isAtAnEnd ? parts[index - 1]?.text : '').filter(
      ({ by }) => by !== 'phrase' || isAtAnEnd,
    );
    const enclosures = marks.flatMap(({ by, span }) => (by === 'enclosure' ? span : []));
    for (const mark of marks.toReversed()) {
      if (mark.by === 'enclosure') return enclosed(part, enclosures);
      if (OPENS_WORKING.test(textAt(part.text, mark.span)) && goesOn(parts, index, mark.span)) continue;
      const answer = narrowed(part, mark.span, question());
      // A later remark about the answer does not replace a boxed one; a later value does.
      if (answer.isStated && (STARTS_AS_VALUE.test(answer.text) || letterNamed(answer.text))) return answer;
      if (mark.by === 'label' || !IS_A_REMARK.test(answer.text)) inWords ??= answer;
    }
  }
  return inWords;
}

function goesOn(parts: readonly Part[], index: number, span: Span): boolean {
  return index < parts.length - 1 || /\d/.test(parts[index]?.text.slice(span.end) ?? '');
}

function enclosed(part: Part, enclosures: readonly Span[]): FinalAnswer | null {
  const row = lastRow(part.text, enclosures);
  const [first, last] = [row[0], row.at(-1)];
  if (!first || !last) return null;
  const text = listed(row.map((span) => textAt(part.text, span)));
  const [, scale] = NEXT_WORD.exec(part.text.slice(last.end)) ?? [];
  return {
    text,
    withUnit: scale && IS_A_NUMERAL.test(text) ? `${text} ${scale}` : text,
    place: part.place,
    span: { start: first.start, end: last.end },
    isStated: true,
    statement: text,
  };
}

function hasText({ text }: Text): boolean {
  return text.trim() !== '';
}
