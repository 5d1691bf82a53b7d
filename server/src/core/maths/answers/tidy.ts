import { textAt } from '../../text/span';
import { cardinalValue, NUMBER_WORD } from '../number-words';
import { withLatinDigits } from './numerals';
import { trimmed } from './sentences';

const STYLED =
  /\\(?:text(?:bf|it|rm|normal)?|mbox|math(?:rm|bf|it)|boldsymbol|bm|boxed) ?\{((?:[^{}]|\{[^{}]*\})*)\}/g;

/** Changes of spelling that never change what an answer means, in the order that they are made. */
const RESPELLINGS: readonly (readonly [RegExp, string])[] = [
  [/,\\! ?/g, ','],
  [
    /\\(?:left|right)\.|\\(?:left|right|displaystyle|[bB]igg?[lr]?)(?![a-z])|\\!|\*\*(?![\d(])|(?<!\\)\\[()[\]]/g,
    '',
  ],
  [/(?<=\d)(?:\{,\}|\\[, ]| |['’])(?=\d{3}(?![\d/]))(?<!\.\d+\D+)/g, ','],
  [/\{,\}/g, ','],
  [/(?<!\\)\\[,;: ]|\\q?quad|~/g, ' '],
  [/\\(?:operatorname|mathrm|text) ?\{((?:arc)?(?:sin|cos|tan|cot)|csc|log|ln|exp)\}/g, '\\$1 '],
  [/(?<=[_^])\\(?:text|mathrm) ?(?=\{)/g, ''],
  [STYLED, ' $1 '],
  [STYLED, ' $1 '],
  [/(?<=\d) ?(?:\^\{? ?)?(?:st|nd|rd|th)\b ?\}?(?= +[a-z]+ ?$| ?$)/g, ''],
  [/\\[dtc]frac/g, '\\frac'],
  [/\\([%$])/g, '$1'],
  [/(?<=[^\s(,=-])(?<!\bUS|\bR| and| or) ?\$|\$(?! ?[\d.-])/g, ' '],
  [/[−–]/g, '-'],
  [/(?<![\w.])(\d*\.?\d+)[Ee]\+?(-?)0*(\d{1,3})(?![\w.])/g, '$1×10^{$2$3}'],
  [/\\leq?(?:slant)?(?![a-z])|<=|⩽/g, '≤'],
  [/\\geq?(?:slant)?(?![a-z])|>=|⩾/g, '≥'],
  [/\\lt(?![a-z])/g, '<'],
  [/\\gt(?![a-z])/g, '>'],
  [/\\neq?(?![a-z])|\\not ?=|(?<= )!=/g, '≠'],
  [/\\(?:approx|simeq|sim)(?![a-z])|≃/g, '≈'],
  [/\\infty|\binf(?:inity)?\b/g, '∞'],
  [/\+ ?∞/g, '∞'],
  [/\\cup(?![a-z])|(?<=[)\]] ?)U(?= ?[([])/g, '∪'],
  [/\\cap(?![a-z])/g, '∩'],
  [/\\(?:setminus|backslash)(?![a-z])/g, '∖'],
  [/\\(?:lor|vee)(?![a-z])|[∨或]/g, ' or '],
  [/\\(?:land|wedge)(?![a-z])|[∧且]/g, ' and '],
  [/\\in(?![a-z])/g, '∈'],
  [/\\(?:mid|[lr]?vert)(?![a-z])/g, '|'],
  [/\\pm(?![a-z])|\+\/-/g, '±'],
  [/\\mp(?![a-z])/g, '∓'],
  [/\\langle|⟨/g, '('],
  [/\\rangle|⟩/g, ')'],
  [/\\lbrace/g, '\\{'],
  [/\\rbrace/g, '\\}'],
  [/\\(?:emptyset|varnothing)|^\\?\{ ?\\?\}$|^ ?(?:no (?:real )?solutions?|(?:the )?empty set) ?$/gi, '∅'],
  [/\\AA\b|\\(?:overset\{\\circ\}|mathring) ?\{ ?A ?\}/g, 'Å'],
  [/\^ ?(?:\\circ|\{\\circ\})|\\degree| ?\bdeg(?:rees?)?\b/g, '°'],
  [/ ?\b(?:per ?cent(?:age points?)?|Prozent|por ciento|pour ?cent)\b/g, '%'],
  [/\\mathbb ?\{?R\}?|ℝ|\ball real(?: number)?s\b/gi, '(-∞,∞)'],
  [
    /^[([] ?\\begin\{(?:array|matrix)\}(?:\{[clr]+\})?(.*)\\end\{[a-z]+\} ?[)\]]$/,
    '\\begin{matrix}$1\\end{matrix}',
  ],
  [/^ ?(?:approximately|approx\.|about|around|roughly|exactly|≈|=) ?/i, ''],
];
/** Lines of results, set one under another. */
const STACKED = /^\\begin\{(?:aligned|align\*?|cases|gathered)\}(.*)\\end\{[a-z*]+\}$/;
/** "1,000" is one number, and so is India's "1,20,000". In "(1,200)" and "2,100,3" the commas part items. */
const THOUSANDS = /(?<![\d,([.])[1-9](?:\d{0,2}(?:,\d{3})+|\d?(?:,\d\d)+,[05]00)(?!,?\d|[)\]])/g;
/** Only these take their compatibility form: all of NFKC would turn "2³" into "23". */
const FULL_WIDTH = /[\uFF01-\uFF5E]/g;
const ONLY_A_NUMBER_WORD = new RegExp(`^${NUMBER_WORD}(?= [a-z]+$|$| and a half)`, 'i');

/** An answer without the marks that only present it. */
export function tidied(answer: string): string {
  const plain = withLatinDigits(answer.normalize().replace(FULL_WIDTH, (form) => form.normalize('NFKC')));
  const respelled = RESPELLINGS.reduce(
    (text, [pattern, spelling]) => text.replace(pattern, spelling),
    bare(plain).replace(/\s+/g, ' '),
  );
  return bare(respelled.replace(/ +/g, ' '))
    .replace(STACKED, (_, lines: string) =>
      lines
        .replaceAll('&', '')
        .replace(/,? ?\\\\/g, ',')
        .trim(),
    )
    .replace(THOUSANDS, (number) => number.replaceAll(',', ''))
    .replace(ONLY_A_NUMBER_WORD, (word) => String(cardinalValue(word)));
}

function bare(text: string): string {
  return textAt(text, trimmed(text, { start: 0, end: text.length }));
}
