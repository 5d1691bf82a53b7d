import { withoutConfidence } from '../../text/confidence';
import { matchesOf } from '../../text/matches';
import { Memo } from '../../text/memo';
import { withoutRecheckNotes } from '../../text/recheck-note';
import { textAt, type Span } from '../../text/span';
import { unitNamed } from '../units';
import { closingOf } from './closing';
import { compareAnswers } from './compare';
import { markedAnswers, type Marked } from './marked';
import { letterNamed, optionNamed, readOptions, type Option } from './options';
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
interface Question {
  readonly options: readonly Option[];
  readonly givens: ReadonlySet<string>;
  readonly wantsYesOrNo: boolean;
}

/** How many closing steps may hold an answer that is not boxed or labelled. */
const CLOSING_STEPS = 3;
const CLOSING_SENTENCES = 3;
const YES_OR_NO_QUESTION =
  /(?:^|[.:,\n] ?)(?:is|are|was|were|do|does|did|can|could|will|would|should|has|have)\b[^.?\n]{1,300}\?|\byes or no\b|\btrue or false\b/i;
const YES_OR_NO =
  /(?<=^\W{0,3}|\b(?:so|therefore|thus|hence),? \W{0,2})(?:yes|no|true|false)(?=[*_]{0,2}(?:[,.!:;]| [-–—]|$))/i;
const OPTION_MENTION =
  /\b(?:[Oo]ption|[Cc]hoice)[ _]\(?[A-J]\b\)?|(?<!\w)\([A-J]\)|(?<=\*\*)[A-J](?=[).:*])/g;
const PROSE_WORD = /(?<![\\\w])[A-Za-z']{2,}(?![\w({])|\p{Script=Han}/gu;
const STARTS_AS_VALUE = /^[^A-Za-z\p{Script=Han}]|^[A-Za-z](?:\(.\))? ?[=<>≤≥^+\\-]|^(?:sqrt|pi)\b/u;
const HOLDS_WORKING = /^[^a-z=]*[=≈]|=[^,=a-z]*=|\*\*/i;
/** "The answer is the sum of these:" only says how to get it. */
const IS_A_REMARK = /:$|^the (?:number|sum|product|total|value|result|one|[a-z]+est)\b/;
/** After a prompt's "Answer:", a model often starts to work. */
const OPENS_WORKING =
  /^(?:first(?:ly)?,|let['’]s|let (?:us|me)|step 1\b|to (?:find|solve)|we (?:need|first|start))/i;
const STEP_MARKER = /^[#*\s]{0,8}(?:step \d{1,4}\b|\d{1,3}[.)](?=\** \S))/i;
const REJECTED_VALUE = /,? (?:and )?not \S+$/;
const DECLINES = /^(?:sorry\b|I(?: cannot| can['’]t| do not| don['’]t|(?: am|['’]m) (?:not|sorry|unable)))/i;
const NEXT_WORD = /^\** ([A-Za-z]+)\b(?![/^²³]| per\b| an?\b| (?:and )?\d)/;
const BETWEEN_BOXES = /^\}[\s$\\()]{0,8}(?:,|,? ?(?:and|or))[\s$\\()]{1,8}(?:[a-z] ?= ?)?\\?boxed\{$/;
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
    options: readOptions(problem),
    givens: givenValues(problem),
    wantsYesOrNo: YES_OR_NO_QUESTION.test(problem) && !/\b(?:how|what|which)\b/i.test(problem),
  };
}

function answerIn(parts: readonly Part[], question: () => Question): FinalAnswer | null {
  return lastMarked(parts, question) ?? openingVerdict(parts, question()) ?? closingValue(parts, question());
}

function lastMarked(parts: readonly Part[], question: () => Question): FinalAnswer | null {
  let inWords: FinalAnswer | null = null;
  for (const [index, part] of [...parts.entries()].reverse()) {
    const isAtAnEnd = index === 0 || index >= parts.length - CLOSING_STEPS;
    const marks = markedAnswers(part.text).filter(({ by }) => by !== 'phrase' || isAtAnEnd);
    const enclosures = marks.filter(({ by }) => by === 'enclosure');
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

/** The last enclosure; boxes in a row, as in "\boxed{1} and \boxed{2}", are one list. */
function enclosed(part: Part, enclosures: readonly Marked[]): FinalAnswer | null {
  const row: Span[] = [];
  for (const { span } of enclosures.toReversed()) {
    if (row[0] && !BETWEEN_BOXES.test(part.text.slice(span.end, row[0].start))) break;
    row.unshift(span);
  }
  const [first, last] = [row[0], row.at(-1)];
  if (!first || !last) return null;
  const values = row.map((span) => textAt(part.text, span));
  const text = values
    .filter((value, at) => at === 0 || compareAnswers(values[at - 1] ?? '', value) !== 'same')
    .join(', ');
  return {
    text,
    withUnit: text,
    place: part.place,
    span: { start: first.start, end: last.end },
    isStated: true,
    statement: text,
  };
}

/** What is offered as the answer, cut down to its value if it is a sentence. */
function narrowed(part: Part, span: Span, question: Question): FinalAnswer {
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
  const value = valueIn(part.text, span, question);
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
  return null;
}

/** The number of a step is no result. */
function sentencesAfterMarker(text: string): Span[] {
  const from = STEP_MARKER.exec(text)?.[0].length ?? 0;
  return sentencesOf(text)
    .filter(({ end }) => end > from)
    .map(({ start, end }) => ({ start: Math.max(start, from), end }));
}

function valueIn(text: string, sentence: Span, question: Question): Span | null {
  if (question.options.length > 0) {
    const mentions = matchesOf(OPTION_MENTION, textAt(text, sentence));
    const [first] = mentions;
    if (first && new Set(mentions.map(([mention]) => letterNamed(mention))).size === 1) {
      return { start: sentence.start + first.index, end: sentence.start + first.index + first[0].length };
    }
  }
  const verdict = question.wantsYesOrNo ? within(text, sentence, YES_OR_NO) : null;
  return verdict ?? statedValue(text, sentence, question.givens);
}

function within(text: string, span: Span, pattern: RegExp): Span | null {
  const match = pattern.exec(textAt(text, span));
  return match && { start: span.start + match.index, end: span.start + match.index + match[0].length };
}

function answerAt(part: Part, span: Span, sentence: Span, isStated: boolean): FinalAnswer {
  const text = textAt(part.text, span);
  const word = NEXT_WORD.exec(part.text.slice(span.end, sentence.end))?.[1] ?? '';
  const withUnit = /^[\d.,/ -]+$/.test(text) && unitNamed(word) ? `${text} ${word}` : text;
  return { text, withUnit, place: part.place, span, isStated, statement: textAt(part.text, sentence) };
}

function hasText({ text }: Text): boolean {
  return text.trim() !== '';
}
