import { textAt, type Span } from '../../text/span';
import { lastOpening } from './brackets';
import { mentionedOption, quotedOptions } from './chosen-option';
import {
  answerAt,
  DECLINES,
  narrowed,
  OPENS_WORKING,
  soleBold,
  valueIn,
  within,
  YES_OR_NO,
  type FinalAnswer,
  type Part,
  type Question,
} from './offered';
import { contentWords, sharesWords } from './restating';
import { sentencesOf } from './sentences';

/** How many closing steps may hold an answer that is not boxed or labelled. */
export const CLOSING_STEPS = 3;
const CLOSING_SENTENCES = 3;
const STEP_MARKER = /^[#*\s]{0,8}(?:step \d{1,4}\b|\d{1,3}[.)](?=\** \S))/i;
/** What may follow the last thing that a reply says. */
const AFTERWARDS = /(?:[\s.$`*]|\\[)\]]){0,20}$/;
const CLOSING_MATRIX = /(?<![\d}] ?)\\begin\{([pb]matrix)\}(?:(?!\\begin)[^])*\\end\{\1\}$/;
const HOLDS_TEXT = /^[[{][\s[{]*["']/;
const CONCLUDES = /^\W*(?:So|Thus|Therefore|Hence|Wait|Actually)\b/;

/** The answer of a reply that has no box, tag or label. */
export function unmarkedAnswer(parts: readonly Part[], question: Question): FinalAnswer | null {
  const plain = closingObject(parts) ?? openingVerdict(parts, question);
  if (plain) return plain;
  const closing = closingValue(parts, question);
  const concludes =
    closing !== null &&
    (standsOut(closing) ||
      CONCLUDES.test(closing.statement) ||
      sharesWords(closing.statement, question.words));
  return concludes
    ? closing
    : (quotedOption(parts, question) ?? openingStatement(parts, question) ?? closing);
}

/** It ends its sentence in bold, or as the result of a sum. */
export function standsOut({ text, statement }: FinalAnswer): boolean {
  const isResult =
    statement.replace(/[$.\s]|\\\)/g, '').endsWith(`=${text}`) &&
    /^(?:The|So|Thus|Therefore)\b/.test(statement);
  return isResult || statement.replace(/\.$/, '').endsWith(`**${text}**`);
}

function openingVerdict(parts: readonly Part[], question: Question): FinalAnswer | null {
  const [part] = parts;
  if (!part || !question.wantsYesOrNo) return null;
  const [sentence] = sentencesOf(part.text);
  const span = sentence && within(part.text, sentence, YES_OR_NO);
  return span ? answerAt(part, span, sentence, true) : null;
}

/** Data or a matrix that closes the reply is the answer as a whole. */
export function closingObject(parts: readonly Part[]): FinalAnswer | null {
  const part = parts.at(-1);
  if (!part) return null;
  const text = part.text.replace(AFTERWARDS, '');
  const opening = lastOpening(text);
  const start = HOLDS_TEXT.test(text.slice(opening)) ? opening : CLOSING_MATRIX.exec(text)?.index;
  if (start === undefined) return null;
  const span = { start, end: text.length };
  return { ...answerAt(part, span, span, true), isStated: start === opening };
}

function quotedOption(parts: readonly Part[], { options }: Question): FinalAnswer | null {
  if (options.length === 0) return null;
  const quoted = parts.flatMap((part) =>
    quotedOptions(part.text, options).map((span) => answerAt(part, span, span, true)),
  );
  return new Set(quoted.map(({ text }) => text)).size === 1 ? (quoted[0] ?? null) : null;
}

/** "The capital of Peru is **Lima**." gives the answer, and what follows it is only more to know. */
function openingStatement([part]: readonly Part[], question: Question): FinalAnswer | null {
  const [sentence] = part && question.words.size > 0 ? sentencesOf(part.text) : [];
  const isNew = (bold: string): boolean => !contentWords(bold).every((word) => question.words.has(word));
  const span = part && sentence && soleBold(part.text, sentence, isNew);
  if (!part || !sentence || !span || OPENS_WORKING.test(textAt(part.text, sentence))) return null;
  const around = part.text.slice(sentence.start, span.start) + part.text.slice(span.end, sentence.end);
  return sharesWords(around, question.words) ? narrowed(part, span, question) : null;
}

export function closingValue(parts: readonly Part[], question: Question): FinalAnswer | null {
  const closing = parts
    .slice(-CLOSING_STEPS)
    .flatMap((part) => sentencesAfterMarker(part.text).map((sentence) => ({ part, sentence })))
    .filter(({ part, sentence }) => /[\p{L}\d]/u.test(textAt(part.text, sentence)))
    .slice(-CLOSING_SENTENCES);
  for (const { part, sentence } of closing.toReversed()) {
    const span = DECLINES.test(textAt(part.text, sentence)) ? null : valueIn(part.text, sentence, question);
    if (span) return answerAt(part, span, sentence, false);
  }
  const [first] = parts;
  const [opening] = first && question.options.length > 0 ? sentencesOf(first.text) : [];
  const option = first && opening && mentionedOption(first.text, opening, question);
  return option ? answerAt(first, option, opening, false) : null;
}

/** The number of a step is no result. */
function sentencesAfterMarker(text: string): Span[] {
  const from = STEP_MARKER.exec(text)?.[0].length ?? 0;
  return sentencesOf(text)
    .filter(({ end }) => end > from)
    .map(({ start, end }) => ({ start: Math.max(start, from), end }));
}
