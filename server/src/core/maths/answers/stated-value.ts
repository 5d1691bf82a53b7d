import { matchesOf } from '../../text/matches';
import { contains, textAt, type Span } from '../../text/span';
import { DATE } from '../calendar';
import { cardinalValue, NUMBER_WORD } from '../number-words';
import { withLatinDigits } from './numerals';
import { readQuantity, SCALE_WORD } from './quantities';
import { trimmed } from './sentences';

const GROUPED = String.raw`\d{1,3}(?:(?:,\d{3})+(?:\.\d+)?|(?:\.\d{3})+,\d+|(?:\.\d{3}){2,}|(?:['’]\d{3})+(?:\.\d+)?|(?:[\u00a0\u202f\u2009]\d{3}| 000)+(?:[.,]\d+)?|(?<!\d )(?: \d{3}(?!\d))+(?:,\d+)?(?= \p{L}|\.?$))(?!\d)`;
const NUMERAL = String.raw`(?:${GROUPED}|(?<!\d,)\d+,\d{1,2}(?![\d/]|[.,]\d)|\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]\d+| ?[×x] ?10(?:\^-?\d+|⁻?[⁰¹²³⁴-⁹]+))?`;
const MATHS = String.raw`\\\([^]{1,400}?\\\)|\\\[[^]{1,800}?\\\]|\$\$[^]{1,800}?\$\$|(?<!\\)\$(?![\d,.]+ [a-z]{2})(?:\\\$|[^$\n]){1,300}?(?<![ (])\$(?!\d)|\$ \\[a-z][^$\n]{1,300} \$`;
const TERM = String.raw`(?:(?:${NUMERAL})(?:[a-z](?![a-z]))?|π|pi\b|√\d+|(?:√|sqrt)\([^()]{1,30}\)|\\[dt]?frac\{[^{}]{1,30}\}\{[^{}]{1,30}\}|\\sqrt\{[^{}]{1,30}\}|\\pi)`;
const PLAIN = String.raw`(?<![\w.^])(?:(?<![\w)] ?)[-−]|(?<=[a-z] )[-−])?(?:\\?\$|[€£¥₹])?(?:\d+ (?:and )?(?=\d+/\d))?${TERM}(?:[/^:*]?(?![\d.])${TERM}|[/^:*]${TERM}){0,5}(?: and a half| ?[¼-¾])?(?:\\?%|°| ?${SCALE_WORD}|(?<=[$€£][\d.]+)[KMB]\b)?`;
const ITEM = String.raw`[-+]?(?:[\d./∞]{1,20}|inf(?:inity)?)`;
const TUPLE = String.raw`[(\[\{]${ITEM}(?:, ?${ITEM}){1,40}[)\]\}]`;
const UNION = String.raw`${TUPLE}(?: ?[U∪] ?${TUPLE}){0,5}`;
const NESTED_LIST = String.raw`\[ ?${TUPLE}(?:, ?${TUPLE}){0,40} ?\]`;
const BOUND = String.raw`-?\d[\d./]{0,20}(?<!\.)`;
const ONE_INEQUALITY = String.raw`(?:${BOUND} ?(?:[<>]=?|[≤≥]) ?)?\b[a-z] ?(?:[<>]=?|[≤≥]) ?${BOUND}|${BOUND} ?(?:[<>]=?|[≤≥]) ?[a-z]\b`;
const INEQUALITY = String.raw`(?:${ONE_INEQUALITY})(?: (?:or|and) (?:${ONE_INEQUALITY}))?`;
const INEQUALITY_IN_MATHS = String.raw`(?:\$|\\\()[^$\n()]{1,30}?(?:[<>≤≥]|\\[lg][et](?!ft))[^$\n()]{1,30}?(?:\$|\\\))`;
const JOINED = `${INEQUALITY_IN_MATHS} (?:or|and) ${INEQUALITY_IN_MATHS}`;
/** Such as "2 hours 30 minutes", if the words turn out to be units. */
const IN_PARTS = /(?<![\w.,])\d+ ?[a-z]+,?(?: and)? ?\d[\d.]* ?[a-z]+\b/g;
const VALUE = new RegExp(`${JOINED}|${MATHS}|${DATE}|${NESTED_LIST}|${UNION}|${INEQUALITY}|${PLAIN}`, 'gu');
const SPELLED = new RegExp(String.raw`${NUMBER_WORD}(?!-)(?: and a half)?`, 'gi');
const NUMBER = new RegExp(`${NUMERAL}|${NUMBER_WORD}`, 'giu');
const BOLD = /\*\*([^*\n]{1,200})\*\*:?/g;
/** The "0.9" of "0.9.0" is no number. */
const MORE_OF_A_VERSION = /^\.\d/;
const HEADING_END = /:\**$/;
const RESULT_SIGN = /(?:(?<![<>!])=|≈|≡|\\approx|\\equiv) ?/g;
const MODULUS = / ?(?:\\[pb]?mod|\(mod)\b.*$/;
const LEADS_TO_RESULT =
  /(?:\b(?:is|are|be|was|were|equals|of|gives(?: us)?|get|(?:converts|simplifies|amounts) to|resulting in)|:) (?:approximately |about |exactly |only )?$/;
const LEADS_TO_CONDITION =
  /\b(?:in|after|for|over|per|on|at|when|if|by|from|than|with|during|within|all|the|these|those|each|every|first|last|next|past|to|step|week|day|modulo|and)[ -]$/i;
const ASIDE =
  /,? (?:because|since|when|where|occurring|achieved|attained|which (?:occurs|happens|is (?:the|achieved|attained|an?)\b))\b/;

/** A value in a sentence, with what stands around it. */
interface Candidate {
  readonly span: Span;
  readonly before: string;
  readonly after: string;
  readonly isBold: boolean;
  readonly isGiven: boolean;
  readonly isInAside: boolean;
  readonly isSpelled: boolean;
}

/** What speaks for and against a value being the result. The highest total wins, and of equals the last. */
const CUES: readonly (readonly [weight: number, applies: (candidate: Candidate) => boolean])[] = [
  [6, ({ isBold }) => isBold],
  [6, ({ before }) => /\bround(?:s|ed)? (?:up |down )?to $/.test(before)],
  [2.5, ({ before }) => /(?:[=≈]|\\approx|>>) ?$/.test(before)],
  [1.5, ({ before }) => LEADS_TO_RESULT.test(before)],
  [-1.5, ({ before }) => LEADS_TO_CONDITION.test(before) && !LEADS_TO_RESULT.test(before)],
  [-2, ({ isGiven, before }) => isGiven && !/(?:=|>>) ?$/.test(before)],
  [-2, ({ after }) => /^(?:st|nd|rd|th|-[a-z])/.test(after)],
  [-4, ({ before, after }) => /^ ?[-−+*×÷/=] ?[\d$(<]/.test(after) || /[\d%] ?[-−+*×÷/x] $/.test(before)],
  [-2, ({ isInAside, before }) => isInAside || /\s\([^)]*$/.test(before)],
  [-2, ({ after }) => /^ (?:is|are) (?:thus |therefore )?[\d$\\-]/.test(after)],
  [-3, ({ isSpelled }) => isSpelled],
];
const SURROUNDINGS = 30;
/** Each costs a comparison. */
const MOST_RIVALS = 8;

/** The span of the value that a concluding sentence gives as its result, if it holds one. */
export function statedValue(text: string, sentence: Span, givens: ReadonlySet<string>): Span | null {
  let best: Span | null = null;
  let bestWeight = -Infinity;
  for (const candidate of candidatesIn(withLatinDigits(textAt(text, sentence)), givens)) {
    const weight = CUES.reduce((sum, [cue, applies]) => (applies(candidate) ? sum + cue : sum), 0);
    if (weight >= bestWeight) [best, bestWeight] = [candidate.span, weight];
  }
  return best && { start: sentence.start + best.start, end: sentence.start + best.end };
}

function candidatesIn(prose: string, givens: ReadonlySet<string>): Candidate[] {
  const bold = matchesOf(BOLD, prose)
    .filter(([whole]) => !HEADING_END.test(whole))
    .map(spanOf);
  const aside = prose.search(ASIDE);
  const inParts = matchesOf(IN_PARTS, prose).filter(([amount]) => readQuantity(amount, '')?.largerUnit);
  const numerals = matchesOf(VALUE, prose)
    .filter(([value]) => /[\dπ]|\\[a-z]/.test(value))
    .filter((match) => !MORE_OF_A_VERSION.test(prose.slice(spanOf(match).end, spanOf(match).end + 2)))
    .filter((match) => !inParts.some((whole) => contains(spanOf(whole), spanOf(match))));
  // "These two" and "one of them" count nothing that was asked for.
  const spelled = matchesOf(SPELLED, prose).filter(
    ({ index }) =>
      !/\b(?:the|these|those|this|that|each) $/i.test(
        prose.slice(Math.max(0, index - SURROUNDINGS), index),
      ) && !prose.startsWith('one of', index),
  );
  return [...spelled, ...numerals, ...inParts].map((match) => {
    const whole = trimmed(prose, spanOf(match));
    const span = afterLastSign(prose, whole);
    const from = span.start > whole.start ? span.start : match.index;
    const to = match.index + match[0].length;
    return {
      span,
      before: prose.slice(Math.max(0, from - SURROUNDINGS), from),
      after: prose.slice(to, to + SURROUNDINGS),
      isBold: bold.some((outer) => contains(outer, span)),
      isGiven: givens.has(digitsOf(textAt(prose, span))),
      isInAside: aside > 0 && match.index > aside,
      isSpelled: /^[a-z-]+$/i.test(match[0]),
    };
  });
}

/** The numbers of a problem, in the form that `statedValue` looks them up. */
export function givenValues(problem: string): Set<string> {
  return new Set(problem.match(NUMBER)?.map(digitsOf));
}

/** The numbers in a sentence that the problem does not give. */
export function newValuesIn(sentence: string, givens: ReadonlySet<string>): string[] {
  const candidates = candidatesIn(withLatinDigits(sentence), givens).slice(-MOST_RIVALS);
  return candidates.flatMap(({ span, isGiven, isSpelled }) =>
    isGiven || isSpelled ? [] : textAt(sentence, span),
  );
}

function digitsOf(value: string): string {
  return value.replace(SPELLED, (word) => String(cardinalValue(word))).replace(/[\\$€£¥,%]/g, '');
}

function afterLastSign(text: string, span: Span): Span {
  const sign = matchesOf(RESULT_SIGN, textAt(text, span)).at(-1);
  const end = span.start + textAt(text, span).replace(MODULUS, '').length;
  return sign
    ? trimmed(text, {
        start: span.start + sign.index + sign[0].length,
        end: Math.max(end, span.start + sign.index + sign[0].length),
      })
    : span;
}

function spanOf(match: RegExpExecArray): Span {
  return { start: match.index, end: match.index + match[0].length };
}
