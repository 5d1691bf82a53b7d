import { cardinalValue, NUMBER_WORD } from '../number-words';
import { trimmed } from './sentences';

/** Changes of spelling that never change what an answer means, in the order that they are made. */
const RESPELLINGS: readonly (readonly [RegExp, string])[] = [
  [/,\\! /g, ','],
  [/\\(?:left|right|displaystyle|[bB]igg?[lr]?)(?![a-z])|\\!|\*\*(?![\d(])|\\[()]|(?<!\\)\\[[\]]/g, ''],
  [/(?<=\d)(?:\{,\}|\\,| )(?=\d{3}(?![\d/]))/g, ','],
  [/(?<!\\)\\[,;: ]|\\q?quad|~/g, ' '],
  [/\\(?:text(?:bf|it|rm|normal)?|mbox|math(?:rm|bf)|boxed) ?\{([^{}]*)\}/g, ' $1 '],
  [/(?<=\d)(?:\^\{? ?)?(?:st|nd|rd|th)\b ?\}?(?= +[a-z]+ ?$| ?$)/g, ''],
  [/\\[dt]frac/g, '\\frac'],
  [/\\([%$])/g, '$1'],
  [/(?<=[^\s(,=-]) ?\$|\$(?![\d.-])/g, ' '],
  [/[−–]/g, '-'],
  [/\\leq?(?:slant)?(?![a-z])|<=/g, '≤'],
  [/\\geq?(?:slant)?(?![a-z])|>=/g, '≥'],
  [/\\infty|\binf(?:inity)?\b/g, '∞'],
  [/\+ ?∞/g, '∞'],
  [/\\cup(?![a-z])|(?<=[)\]] ?)U(?= ?[([])/g, '∪'],
  [/\\in(?![a-z])/g, '∈'],
  [/\\pm(?![a-z])|\+\/-/g, '±'],
  [/\\langle|⟨/g, '('],
  [/\\rangle|⟩/g, ')'],
  [/\^ ?(?:\\circ|\{\\circ\})| ?\bdegrees?\b/g, '°'],
  [/ ?\bper ?cent\b/g, '%'],
  [/\\mathbb\{R\}|ℝ|\ball real numbers\b/gi, '(-∞,∞)'],
  [/^(?:approximately|about|exactly|\\approx|≈) ?/i, ''],
];
/** "1,000" is one number, but in "(1,200)" and "2,100,3" the commas part items. */
const THOUSANDS = /(?<![\d,([.])[1-9]\d{0,2}(?:,\d{3})+(?!,?\d|[)\]])/g;
/** Only these take their compatibility form: all of NFKC would turn "2³" into "23". */
const FULL_WIDTH = /[\uFF01-\uFF5E]/g;
const ONLY_A_NUMBER_WORD = new RegExp(`^${NUMBER_WORD}(?= [a-z]+$|$)`, 'i');

/** An answer without the marks that only present it. */
export function tidied(answer: string): string {
  const bare = (text: string): string => {
    const { start, end } = trimmed(text, { start: 0, end: text.length });
    return text.slice(start, end);
  };
  const oneLine = bare(answer.normalize().replace(FULL_WIDTH, (form) => form.normalize('NFKC'))).replace(
    /\s+/g,
    ' ',
  );
  const respelled = RESPELLINGS.reduce(
    (text, [pattern, spelling]) => text.replace(pattern, spelling),
    oneLine,
  );
  return bare(respelled.replace(/ +/g, ' '))
    .replace(THOUSANDS, (number) => number.replaceAll(',', ''))
    .replace(ONLY_A_NUMBER_WORD, (word) => String(cardinalValue(word)));
}
