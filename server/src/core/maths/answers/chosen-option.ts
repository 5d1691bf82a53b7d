// Where prose chooses among a problem's options.
import { matchesOf } from '../../text/matches';
import { textAt, type Span } from '../../text/span';
import { AND, letterNamed, OPTION_WORD, readOptions, type Option } from './options';

/** What a problem offers to choose from. */
export interface Choice {
  readonly options: readonly Option[];
  /** The problem or an option has a denial of its own, which a sentence that chooses may repeat. */
  readonly wantsFalseOption: boolean;
}

const LETTER = String.raw`(?:${OPTION_WORD} ?)?\(?[A-J](?![\w'’])\)?`;
const OPENING_CHOICE = new RegExp(
  String.raw`^\**(${LETTER}(?:(?! [AI] [a-z])${AND}${LETTER})*)\**(?= (?:because|since|as|which|rather|instead|car|porque|weil|karena)\b|, (?!(?:or |and )?[A-J]\b)\p{Ll}|[，。]|\.?$)`,
  'u',
);
/** "B. Zinc, D. Tin", which is more than one sentence by its full stops. */
const SPELLED_OUT = /^[A-J][.)] [^,;\n]{1,200}?(?:(?:[,;]|,? and) [A-J][.)] [^,;\n]{1,200}?)+(?=\n|$)/;
const SEVERAL =
  /(?<!\w)\(?[A-J]\)?(?:, \(?[A-J]\)?)*,? and \(?[A-J]\b\)?(?= are (?:both |all )?(?:the )?(?:correct|right|true))/;
const NAMED = new RegExp(
  String.raw`(?<!\p{Script=Latin})${OPTION_WORD}[ _]?\(?[A-J]\b\)?|\b[A-J] ?(?=选项|選項)|(?<!\w)\([A-J]\)|(?<=\*\*)[A-J](?=[).:*])`,
  'gu',
);
/** "A" and "I" are also words, so only some surroundings make a bare letter a choice. */
const BARE =
  /(?<=\b(?:with|choose|pick|select|leaves(?: only)?|is|be|say|ist|es|est|adalah|[Ss]o,?|[Tt]herefore,?|[Hh]ence,?) )[A-J](?=[,.!;]|$| (?:as|because|since|is)\b)|^[B-H](?= is (?:the )?(?:correct|right|best|answer))|^A(?= is (?:the )?(?:correct|right|best|answer))/g;
const REJECTS =
  /(?<!\p{L})(?:not|wrong|incorrect|false|except|mistake|mislead\w*|distractor|eliminat\w+|ruled? out|nicht|falsch|pas|no es|não|tidak|bukan|kurang|не)(?!\p{L})|n['’]t\b|错误|不正确/iu;
const REASON = /,? (?:because|since|while|whereas|but|rather than|instead of)\b|, not (?=\(?[A-J]\b)/;
const QUOTED_LINE = /^[*#> ]{0,6}(\(?([A-J])[).:])\** +(.+)$/gm;
/** The share of an option's words that a line must repeat, since models mend the spelling as they copy. */
const QUOTED_SHARE = 0.7;

export function choiceIn(problem: string): Choice {
  const options = readOptions(problem);
  return { options, wantsFalseOption: options.length > 0 && REJECTS.test(problem) };
}

/** The letters that open what is offered as the answer, as in "B because…" or "A and C". */
export function openingChoice(text: string, span: Span): Span | null {
  const spelledOut = SPELLED_OUT.exec(text.slice(span.start))?.[0];
  if (spelledOut) return { start: span.start, end: span.start + spelledOut.length };
  const [whole, letters = ''] = OPENING_CHOICE.exec(textAt(text, span)) ?? [];
  if (whole === undefined) return null;
  const start = span.start + whole.indexOf(letters);
  return { start, end: start + letters.length };
}

/** The one option that a sentence names, unless it speaks against it. A problem may ask for the false one. */
export function mentionedOption(
  text: string,
  sentence: Span,
  { options, wantsFalseOption }: Choice,
): Span | null {
  const [claim = ''] = textAt(text, sentence).split(REASON, 1);
  if (options.length === 0 || (REJECTS.test(claim.replace(/"[^"]*"/g, '')) && !wantsFalseOption)) return null;
  const several = SEVERAL.exec(claim);
  if (several)
    return { start: sentence.start + several.index, end: sentence.start + several.index + several[0].length };
  const named = matchesOf(NAMED, claim);
  const mentions = named.length > 0 ? named : matchesOf(BARE, claim);
  const [first] = mentions;
  const letters = new Set(mentions.map(([mention]) => letterNamed(mention.trim())));
  if (!first || letters.size > 1 || !options.some(({ letter }) => letters.has(letter))) return null;
  return {
    start: sentence.start + first.index,
    end: sentence.start + first.index + first[0].trimEnd().length,
  };
}

/** The label of each line that copies out an option. A reply that copies only one has chosen it, in any language. */
export function quotedOptions(text: string, options: readonly Option[]): Span[] {
  return matchesOf(QUOTED_LINE, text).flatMap(
    ({ index, 0: line, 1: label = '', 2: letter, 3: rest = '' }) => {
      const words = wordsIn(options.find((option) => option.letter === letter)?.text ?? '');
      const copied = new Set(wordsIn(rest));
      const isQuoted =
        words.length > 0 &&
        copied.size * QUOTED_SHARE <= words.length &&
        words.filter((word) => copied.has(word)).length >= QUOTED_SHARE * words.length;
      const start = index + line.indexOf(label) + label.search(/[A-J]/);
      return isQuoted ? { start, end: start + 1 } : [];
    },
  );
}

export function wordsIn(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
}
