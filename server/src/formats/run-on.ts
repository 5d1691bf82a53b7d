import { hasCalculation } from '../core/trace/calculation';
import { markedAnswers } from '../core/maths/answers/marked';
import { slicePassage, sourceSpan, type Passage } from '../core/text/passage';
import { contains } from '../core/text/span';
import { ENDS_TURN, STARTS_USERS_TURN } from '../core/trace/model-tokens';
import { splitThinking } from '../core/trace/think-tags';
import { note, problemAmong, type Draft } from './draft';

const NOTE = 'After its answer the model goes on to a question of its own, which was not checked.';

/** A model with no stop sequence answers, and then makes up the next question. The trace ends before that. */
export function withoutRunOn(draft: Draft): Draft {
  const { parts } = draft;
  const last = parts.findLast(({ kind }) => kind !== 'note');
  if (last?.kind !== 'reply' || parts.some(({ kind }) => kind === 'tool-call')) return draft;
  const text = beforeRunOn(last.text, (draft.problem ?? problemAmong(parts))?.text ?? '');
  if (!text) return draft;
  const kept = parts.map((part) => (part === last ? { ...last, text } : part));
  // A limit that was reached later did not cut the answer short.
  return { ...draft, parts: [...kept, note(NOTE)], cutOff: false, ending: undefined };
}

function beforeRunOn(response: Passage, problem: string): Passage | null {
  const { text } = response;
  const openings = [...text.matchAll(OPENING)];
  if (openings.length === 0) return null;
  const thoughts = splitThinking(response).parts.filter(({ kind }) => kind === 'thinking');
  const thinking = thoughts.map((part) => sourceSpan(part.text));
  let hasAsked = false;
  for (const { 0: opening, 1: label, index } of openings.slice(0, MOST_OPENINGS)) {
    const end = index + opening.length;
    const place = sourceSpan(response, { start: end - 1, end });
    if (thinking.some((span) => contains(span, place))) continue;
    const [before, after] = [text.slice(0, index), text.slice(end, end + NEARBY).trimStart()];
    const isRunOn =
      label === undefined
        ? hasWorked(before) && !TOOL_USE.test(after)
        : !hasAsked && isNextQuestion(label, after.split(QUESTION_END, 1)[0] ?? '', before, problem);
    if (isRunOn) return slicePassage(response, { start: 0, end: index });
    // A model that reasons by asking itself questions answers each of them, so only its first can tell.
    hasAsked ||= label !== undefined && !repeats(after, problem);
  }
  return null;
}

const LABEL = String.raw`(?:(?:Next |New )?(?:Q|Question|Problem|Exercise)|Human|User|Instruction|Input|Frage|Aufgabe|Pregunta|Problema|Pergunta|Domanda|Вопрос|Задача|问题|题目|問題|質問|질문|문제)(?: ?\d{1,3})?`;
const OPENING = new RegExp(
  [
    String.raw`(?:^[#*\[ ]{0,6}|(?<=[.。]) )(${LABEL})(?:\]:?|\** ?[:：]\**|(?<=[#*] ?\w+ ?\d*)\**$)`,
    String.raw`(?:${STARTS_USERS_TURN})(?=\s*[^\s\x60"'])`,
    String.raw`(?<![\s\x60"'])(?:${ENDS_TURN}|</s>(?=\s*<s>))(?=\s*(?:<s>|[\p{Lu}\p{Lo}#]))`,
  ].join('|'),
  'gmu',
);
const TOOL_USE = /<tool_re|<\|tool|\[TOOL_/;
const QUESTION_END = /(?<=[?？])|\n\s*\n|\n(?=A(?:nswer)?:|Solution:)/;
const SECOND_THOUGHT =
  /\b(?:check|verify|sure|(?:is|was) (?:this|that|it|my \w+|the answer) (?:right|correct))\b/i;
const SEVERAL_PARTS = /[?？][^]*[?？]|^\W{0,3}(?:2|b|ii)[.)]|\((?:2|b|ii)\)/m;
/** A few words that are no sentence and no heading. */
const BARE_ANSWER = /^\s*[\p{L}\d$(-]\S{0,20}(?: \S{1,20}){0,2}(?<![.!…])\s*$/u;
const NUMBER = /\d+(?:[.,]\d+)*/g;
const WORD = /\p{L}{4,}|\p{Script=Han}|\d+/gu;
const MOST_OPENINGS = 50;
/** In characters: how far from an opening the answer before it, and the question after it, are looked for. */
const NEARBY = 400;
const QUOTED_LENGTH = 40;

function hasWorked(before: string): boolean {
  const own = before.slice(-NEARBY);
  // An output may begin with its whole prompt, examples and all.
  return !ECHO.test(before) && (markedAnswers(own).length > 0 || hasCalculation(own));
}

const ECHO =
  /^\s*(?:<\|begin_of_text\|>|<bos>|<s>)?\s*(?:<\|im_start\|>|<\|start_header_id\|>|<start_of_turn>)(?:system|user)/;

function isNextQuestion(label: string, question: string, before: string, problem: string): boolean {
  if (SECOND_THOUGHT.test(question) || isPartOf(problem, label, question)) return false;
  const closing = before.trimEnd().slice(-NEARBY);
  if (/[:：]\**$/.test(closing)) return false;
  if (markedAnswers(closing).length > 0 || BARE_ANSWER.test(before)) return true;
  // With no stated answer to end the work, the question must bring numbers of its own.
  const known = new Set(`${problem} ${before}`.match(NUMBER));
  const numbers = question.match(NUMBER) ?? [];
  return hasCalculation(closing) && numbers.length >= 2 && numbers.every((number) => !known.has(number));
}

function isPartOf(problem: string, label: string, question: string): boolean {
  if (/\d/.test(label)) return problem.includes(label) || SEVERAL_PARTS.test(problem);
  const asked = new Set(problem.toLowerCase().match(WORD));
  const words = question.toLowerCase().match(WORD) ?? [];
  return SEVERAL_PARTS.test(problem) && words.filter((word) => asked.has(word)).length > 0.8 * words.length;
}

function repeats(text: string, problem: string): boolean {
  return problem !== '' && text.startsWith(problem.trim().slice(0, QUOTED_LENGTH));
}
