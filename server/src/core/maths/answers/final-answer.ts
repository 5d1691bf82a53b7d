import { withoutConfidence } from '../../text/confidence';
import { matchesOf } from '../../text/matches';
import { Memo } from '../../text/memo';
import { withoutRecheckNotes } from '../../text/recheck-note';
import { textAt, type Span } from '../../text/span';
import { unitNamed } from '../units';
import { lastRow, listed } from './boxed-answer';
import { choiceIn, mentionedOption, openingChoice, quotedOptions, type Choice } from './chosen-option';
import { closingOf } from './closing';
import { markedAnswers } from './marked';
import { letterNamed, optionNamed } from './options';
import { SCALE_WORD } from './quantities';
import { contentWords, sharesWords } from './restating';
import { sentencesOf, trimmed } from './sentences';
import { givenValues, statedValue } from './stated-value';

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
  /** The text with the unit of measure that follows it in its sentence, as in "120 minutes". Compare answers by this. */
  readonly withUnit: string;
  /** A step's index, or the closing answer. */
  readonly place: number | 'answer';
  /** Within the text of the place. */
  readonly span: Span;
  /** The trace marks it as its answer. Otherwise it is our reading of a sentence. */
  readonly isStated: boolean;
  /** The sentence that it was read from. */
  readonly statement: string;
}

interface Part extends Text {
  readonly place: number | 'answer';
}

/** What the problem says about the form of its answer. */
interface Question extends Choice {
  readonly givens: ReadonlySet<string>;
  readonly wantsYesOrNo: boolean;
  /** Of a short problem; empty for a long one. */
  readonly words: ReadonlySet<string>;
}

/** How many closing steps may hold an answer that is not boxed or labelled. */
const CLOSING_STEPS = 3;
const CLOSING_SENTENCES = 3;
/** In characters. A longer problem is not answered in one sentence. */
const SHORT_PROBLEM = 200;
const YES_OR_NO_QUESTION =
  /(?:^|[.:,\n] ?)(?:is|are|was|were|do|does|did|can|could|will|would|should|has|have)\b[^.?\n]{1,300}\?|\byes or no\b|\btrue or false\b/i;
const YES_OR_NO =
  /(?<=^\W{0,3}|\b(?:so|therefore|thus|hence),? \W{0,2})(?:yes|no|true|false)(?=[*_]{0,2}(?:[,.!:;]| [-–—]|$))/i;
const PROSE_WORD =
  /(?<![\\\w])[A-Za-z']{2,}(?![\w({])|\p{Script=Han}|[^\P{L}\p{Script=Latin}\p{Script=Greek}]{2,}/gu;
const STARTS_AS_VALUE = /^\P{L}|^[A-Za-z](?:\(.\))? ?[=<>≤≥^+\\-]|^(?:sqrt|pi)\b|^\p{Script=Greek}(?!\p{L})/u;
const HOLDS_WORKING = /^[^a-z=]*[=≈]|=[^,=a-z]*=|\*\*/i;
/** "The answer is the sum of these:" only says how to get it. */
const IS_A_REMARK = /:$|^the (?:number|sum|product|total|value|result|one|[a-z]+est)\b/;
/** After a prompt's "Answer:", a model often starts to work. */
const OPENS_WORKING =
  /^(?:first(?:ly)?,|let['’]s|let (?:us|me)|step 1\b|to (?:find|solve)|we (?:need|first|start))/i;
const STEP_MARKER = /^[#*\s]{0,8}(?:step \d{1,4}\b|\d{1,3}[.)](?=\** \S))/i;
const REJECTED_VALUE = /,? (?:and )?not \S+$/;
const DECLINES = /^(?:sorry\b|I(?: cannot| can['’]t| do not| don['’]t|(?: am|['’]m) (?:not|sorry|unable)))/i;
const NEXT_WORD = new RegExp(
  String.raw`^(?:[*$}]|\\[)\]]){0,4} ?(?:(${SCALE_WORD}|\\?%|percent\b)|([A-Za-z]+)\b(?![/^²³]| per\b| an?\b| (?:and )?\d))`,
);
const CLOSING_OBJECT = /(?:^|\n|: )(?:```\w*\n)?(\{\s*["'][^`]*\})\s*(?:```)?\s*$/d;
const BOLD = /\*\*([^*\n]{1,100})\*\*(?!:)/g;
const IS_A_NUMERAL = /^(?:\\?[$€£])?[\d.,/ -]+$|^\d+ ?[a-z]+,?(?: and)? ?\d+$/;
const JSON_SHAPE = /^\{\s*"[^]*\}$|^\[\s*["{][^]*\]$/;

/** The answer that the reader of a trace is left with. A draft in the thinking counts only if nothing follows it. */
export function finalAnswer(attempt: Attempt, memo = Memo.forOneRun()): FinalAnswer | null {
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
    const answer = narrowed(closing, trimmed(closing.text, { start: 0, end: given.length }), question());
    return DECLINES.test(answer.text) ? null : answer;
  }
  return answerIn([closing], question) ?? answerIn(reply, question);
}

/** The answer that one text gives, such as a worked solution or a user's suggestion. */
export function answerInText(text: string, problem: Text | null, memo?: Memo): FinalAnswer | null {
  return finalAnswer({ problem, steps: [{ text, channel: 'reply' }], answer: null }, memo);
}

function questionIn(problem: string): Question {
  return {
    ...choiceIn(problem),
    givens: givenValues(problem),
    words: new Set(problem.length <= SHORT_PROBLEM ? contentWords(problem) : []),
    wantsYesOrNo: YES_OR_NO_QUESTION.test(problem) && !/\b(?:how|what|which)\b/i.test(problem),
  };
}

function answerIn(parts: readonly Part[], question: () => Question): FinalAnswer | null {
  const marked = lastMarked(parts, question);
  if (marked?.isStated) return marked;
  // A heading such as "Final answer" may lead into a few sentences, of which the last has the result.
  const closing = marked && closingValue(parts, question());
  return (
    (closing && standsOut(closing) ? closing : marked) ??
    closingObject(parts) ??
    openingVerdict(parts, question()) ??
    quotedOption(parts, question()) ??
    openingStatement(parts, question()) ??
    closingValue(parts, question())
  );
}

function standsOut({ text, statement }: FinalAnswer): boolean {
  const isResult =
    statement.replace(/[$.\s]|\\\)/g, '').endsWith(`=${text}`) &&
    /^(?:The|So|Thus|Therefore)\b/.test(statement);
  return isResult || statement.replace(/\.$/, '').endsWith(`**${text}**`);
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

/** What is offered as the answer, cut down to its value if it is a sentence. */
function narrowed(part: Part, span: Span, question: Question): FinalAnswer {
  const choice = question.options.length > 0 ? openingChoice(part.text, span) : null;
  if (choice) return answerAt(part, choice, span, true);
  const whole = textAt(part.text, span);
  const offered = /^[-$\d]/.test(whole) ? whole.replace(REJECTED_VALUE, '') : whole;
  if (offered !== whole) return narrowed(part, { ...span, end: span.start + offered.length }, question);
  const choosesOption = question.options.length > 0 && /^I (?:choose|pick|select)\b/.test(offered);
  if (
    (isBare(offered) && !choosesOption) ||
    /^none\b/i.test(offered) ||
    optionNamed(offered, question.options)
  )
    return answerAt(part, span, span, true);
  const value = valueIn(part.text, span, question) ?? soleBold(part.text, span);
  return answerAt(part, value ?? span, span, value === null || value.start <= span.start + '**'.length);
}

/** A value with perhaps a unit, or a short name: no sentence and no working. */
function isBare(offered: string): boolean {
  const words = offered.match(PROSE_WORD)?.filter((word) => !/^(?:and|or|pi|sqrt)$/.test(word)).length ?? 0;
  if (STARTS_AS_VALUE.test(offered)) return words <= 2 && !HOLDS_WORKING.test(offered);
  return words <= 1;
}

function openingVerdict(parts: readonly Part[], question: Question): FinalAnswer | null {
  const [part] = parts;
  if (!part || !question.wantsYesOrNo) return null;
  const [sentence] = sentencesOf(part.text);
  const span = sentence && within(part.text, sentence, YES_OR_NO);
  return span ? answerAt(part, span, sentence, true) : null;
}

function closingObject(parts: readonly Part[]): FinalAnswer | null {
  const part = parts.at(-1);
  const [start, end] = (part && CLOSING_OBJECT.exec(part.text)?.indices?.[1]) ?? [];
  return part && start !== undefined && end !== undefined
    ? answerAt(part, { start, end }, { start, end }, true)
    : null;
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

function soleBold(text: string, sentence: Span, counts: (bold: string) => boolean = () => true): Span | null {
  const [bold, another] = matchesOf(BOLD, textAt(text, sentence)).filter(([whole]) => counts(whole));
  if (!bold || another || bold[0].endsWith(':**')) return null;
  const start = sentence.start + bold.index;
  return trimmed(text, { start, end: start + bold[0].length });
}

function closingValue(parts: readonly Part[], question: Question): FinalAnswer | null {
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

function valueIn(text: string, sentence: Span, question: Question): Span | null {
  const verdict = question.wantsYesOrNo ? within(text, sentence, YES_OR_NO) : null;
  return mentionedOption(text, sentence, question) ?? verdict ?? statedValue(text, sentence, question.givens);
}

function within(text: string, span: Span, pattern: RegExp): Span | null {
  const match = pattern.exec(textAt(text, span));
  return match && { start: span.start + match.index, end: span.start + match.index + match[0].length };
}

function answerAt(part: Part, span: Span, sentence: Span, isStated: boolean): FinalAnswer {
  const text = textAt(part.text, span);
  const [, scale, word = ''] = NEXT_WORD.exec(part.text.slice(span.end, sentence.end)) ?? [];
  const withUnit = IS_A_NUMERAL.test(text) && (scale ?? unitNamed(word)) ? `${text} ${scale ?? word}` : text;
  return { text, withUnit, place: part.place, span, isStated, statement: textAt(part.text, sentence) };
}

function hasText({ text }: Text): boolean {
  return text.trim() !== '';
}
