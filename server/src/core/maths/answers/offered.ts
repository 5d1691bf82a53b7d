// From what a trace offers as its answer, a sentence perhaps, to the value in it.
import { matchesOf } from '../../text/matches';
import { textAt, type Span } from '../../text/span';
import { unitNamed } from '../units';
import { choiceIn, mentionedOption, openingChoice, type Choice } from './chosen-option';
import { optionNamed } from './options';
import { SCALE_WORD } from './quantities';
import { contentWords } from './restating';
import { trimmed } from './sentences';
import { givenValues, statedValue } from './stated-value';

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

export interface Part {
  readonly text: string;
  readonly place: number | 'answer';
}

/** What the problem says about the form of its answer. */
export interface Question extends Choice {
  readonly givens: ReadonlySet<string>;
  readonly wantsYesOrNo: boolean;
  /** Of a short problem; empty for a long one. */
  readonly words: ReadonlySet<string>;
}

/** In characters. A longer problem is not answered in one sentence. */
const SHORT_PROBLEM = 200;
const YES_OR_NO_QUESTION =
  /(?:^|[.:,\n] ?)(?:is|are|was|were|do|does|did|can|could|will|would|should|has|have)\b[^.?\n]{1,300}\?|\byes or no\b|\btrue or false\b/i;
export const YES_OR_NO =
  /(?<=^\W{0,3}|\b(?:so|therefore|thus|hence),? \W{0,2})(?:yes|no|true|false)(?=[*_]{0,2}(?:[,.!:;]| [-–—]|$))/i;
const PROSE_WORD =
  /(?<![\\\w])[A-Za-z']{2,}(?![\w({])|\p{Script=Han}|[^\P{L}\p{Script=Latin}\p{Script=Greek}]{2,}/gu;
export const STARTS_AS_VALUE =
  /^\P{L}|^[A-Za-z](?:\(.\))? ?[=<>≤≥^+\\-]|^(?:sqrt|pi)\b|^\p{Script=Greek}(?!\p{L})/u;
const HOLDS_WORKING = /^[^a-z=]*[=≈]|=[^,=a-z]*=|\*\*/i;
/** After a prompt's "Answer:", a model often starts to work. */
export const OPENS_WORKING =
  /^(?:first(?:ly)?,|let['’]s|let (?:us|me)|step 1\b|to (?:find|solve)|we (?:need|first|start))/i;
const BEFORE_INEQUALITY = /^(?:So|Thus|Hence|Therefore),? (?=[^a-z]*[a-z]?[^a-z]*[<>≤≥])/;
const REJECTED_VALUE = /,? (?:and )?not \S+$/;
export const DECLINES =
  /^(?:sorry\b|I(?: cannot| can['’]t| do not| don['’]t|(?: am|['’]m) (?:not|sorry|unable)))/i;
export const NEXT_WORD = new RegExp(
  String.raw`^(?:[*$}]|\\[)\]]){0,4} ?(?:(${SCALE_WORD}|\\?%|percent\b)|(([A-Za-z]+)(?:/[a-z]+)?(?:\^[23]|[²³])?)(?![\w/^²³]| per\b| an?\b| (?:and )?\d))`,
);
const BOLD = /\*\*([^*\n]{1,100})\*\*(?!:)/g;
export const IS_A_NUMERAL = /^(?:\\?[$€£])?[\d.,/ -]+$/;

export function questionIn(problem: string): Question {
  return {
    ...choiceIn(problem),
    givens: givenValues(problem),
    words: new Set(problem.length <= SHORT_PROBLEM ? contentWords(problem) : []),
    wantsYesOrNo: YES_OR_NO_QUESTION.test(problem) && !/\b(?:how|what|which)\b/i.test(problem),
  };
}

/** What is offered as the answer, cut down to its value if it is a sentence. */
export function narrowed(part: Part, span: Span, question: Question): FinalAnswer {
  const choice = question.options.length > 0 ? openingChoice(part.text, span) : null;
  if (choice) return answerAt(part, choice, span, true);
  const whole = textAt(part.text, span);
  const lead = BEFORE_INEQUALITY.exec(whole)?.[0].length;
  if (lead) return narrowed(part, { ...span, start: span.start + lead }, question);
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

export function soleBold(
  text: string,
  sentence: Span,
  counts: (bold: string) => boolean = () => true,
): Span | null {
  const [bold, another] = matchesOf(BOLD, textAt(text, sentence)).filter(([whole]) => counts(whole));
  if (!bold || another || bold[0].endsWith(':**')) return null;
  const start = sentence.start + bold.index;
  return trimmed(text, { start, end: start + bold[0].length });
}

export function valueIn(text: string, sentence: Span, question: Question): Span | null {
  const verdict = question.wantsYesOrNo ? within(text, sentence, YES_OR_NO) : null;
  return mentionedOption(text, sentence, question) ?? verdict ?? statedValue(text, sentence, question.givens);
}

export function within(text: string, span: Span, pattern: RegExp): Span | null {
  const match = pattern.exec(textAt(text, span));
  return match && { start: span.start + match.index, end: span.start + match.index + match[0].length };
}

export function answerAt(part: Part, span: Span, sentence: Span, isStated: boolean): FinalAnswer {
  const text = textAt(part.text, span);
  const [, scale, unit, word = ''] = NEXT_WORD.exec(part.text.slice(span.end, sentence.end)) ?? [];
  const withUnit = IS_A_NUMERAL.test(text) && (scale ?? unitNamed(word)) ? `${text} ${scale ?? unit}` : text;
  return { text, withUnit, place: part.place, span, isStated, statement: textAt(part.text, sentence) };
}
