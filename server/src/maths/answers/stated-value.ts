import { textAt, type Span } from '../../text/span';
import { trimmed } from './sentences';

const NUMBER_WORDS = 'zero one two three four five six seven eight nine ten eleven twelve'.split(' ');
const NUMERAL = String.raw`(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?|\.\d+`;
const MATHS = String.raw`\\\([^]{1,400}?\\\)|\\\[[^]{1,800}?\\\]|\$\$[^]{1,800}?\$\$|(?<!\\)\$(?![\d,.]+ [a-z]{2})(?:\\\$|[^$\n]){1,300}?(?<![ (])\$(?!\d)`;
const TERM = String.raw`(?:(?:${NUMERAL})(?:[a-z](?![a-z]))?|π|pi\b|√\d+|(?:√|sqrt)\([^()]{1,30}\)|\\[dt]?frac\{[^{}]{1,30}\}\{[^{}]{1,30}\}|\\sqrt\{[^{}]{1,30}\}|\\pi)`;
const PLAIN = String.raw`(?<![\w.^])(?:(?<![\w)] ?)[-−]|(?<=[a-z] )[-−])?(?:\\?\$|[€£¥])?(?:\d+ (?=\d+/\d))?${TERM}(?:[/^:*]?(?![\d.])${TERM}|[/^:*]${TERM}){0,5}(?:\\?%|°| (?:million|billion)\b)?`;
const TUPLE = String.raw`[([]-?[\d./∞]{1,20}(?:, ?-?[\d./∞]{1,20}){1,5}[)\]]`;
const VALUE = new RegExp(`${MATHS}|${TUPLE}|${PLAIN}`, 'g');
const NUMBER_WORD = new RegExp(String.raw`\b(?:${NUMBER_WORDS.join('|')})\b(?![-\w])`, 'gi');
const BOLD = /\*\*([^*\n]{1,200})\*\*(?!:)/g;
const RESULT_SIGN = /(?:=|≈|\\approx) ?/g;
const LEADS_TO_RESULT = /(?:\b(?:is|are|be|was|were|equals|of|gives|get)|:) (?:approximately |about |exactly |only )?$/;
const LEADS_TO_CONDITION =
  /\b(?:in|after|for|over|per|on|at|when|if|by|from|than|with|during|within|all|the|these|those|each|every|first|last|next|past|to|step|and)[ -]$/i;
const ORDINAL_OR_COMPOUND = /^(?:st|nd|rd|th|-[a-z])/;
const ASIDE = /,? (?:which|because|since|as|when|where|occurring|achieved|attained)\b|\s\((?=[a-z ]{4})/;

/** The span of the value that a concluding sentence gives as its result, if it holds one. */
export function statedValue(text: string, sentence: Span, givens: ReadonlySet<string>): Span | null {
  const prose = textAt(text, sentence);
  const bold = [...prose.matchAll(BOLD)].map(spanOf);
  const aside = prose.search(ASIDE);
  const numerals = [...prose.matchAll(VALUE)].filter(([value]) => /[\dπ]|\\[a-z]/.test(value));
  let best: Span | null = null;
  let bestWeight = -Infinity;
  for (const match of [...prose.matchAll(NUMBER_WORD), ...numerals]) {
    const whole = trimmed(prose, spanOf(match));
    const span = afterLastSign(prose, whole);
    const before = prose.slice(Math.max(0, match.index - 30), match.index);
    const after = prose.slice(match.index + match[0].length, match.index + match[0].length + 3);
    const weight =
      (bold.some(({ start, end }) => start <= span.start && span.end <= end) ? 6 : 0) +
      (/[=≈] ?$/.test(before) ? 4 : span.start > whole.start ? 1 : 0) +
      (LEADS_TO_RESULT.test(before) ? 1.5 : 0) -
      (LEADS_TO_CONDITION.test(before) ? 1.5 : 0) -
      (givens.has(digitsOf(textAt(prose, span))) ? 2 : 0) -
      (ORDINAL_OR_COMPOUND.test(after) || /^ ?[-+*×/=] /.test(after) ? 2 : 0) -
      (aside > 0 && match.index > aside ? 2 : 0) -
      (numerals.includes(match) ? 0 : 3);
    if (weight >= bestWeight) [best, bestWeight] = [span, weight];
  }
  return best && { start: sentence.start + best.start, end: sentence.start + best.end };
}

/** The numbers of a problem, in the form that `statedValue` looks them up. */
export function givenValues(problem: string): Set<string> {
  return new Set([...problem.matchAll(new RegExp(`${NUMERAL}|${NUMBER_WORD.source}`, 'gi'))].map(([value]) => digitsOf(value)));
}

/** "seven" as "7"; any other text as it is. */
export function spelledAsDigits(text: string): string {
  return text.replace(NUMBER_WORD, (word) => String(NUMBER_WORDS.indexOf(word.toLowerCase())));
}

function digitsOf(value: string): string {
  return spelledAsDigits(value).replace(/[\\$€£¥,%]/g, '');
}

function afterLastSign(text: string, span: Span): Span {
  const sign = [...textAt(text, span).matchAll(RESULT_SIGN)].at(-1);
  return sign ? trimmed(text, { start: span.start + sign.index + sign[0].length, end: span.end }) : span;
}

function spanOf(match: RegExpExecArray): Span {
  return { start: match.index, end: match.index + match[0].length };
}
