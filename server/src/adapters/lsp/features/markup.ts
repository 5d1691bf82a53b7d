import { MarkupKind } from 'vscode-languageserver';
import type { Span } from '../../../protocol/vocabulary';

/** Writes a hover's parts. All text goes through `plain`, so that a trace cannot add links or images. */
export interface Markup {
  readonly kind: MarkupKind;
  plain(text: string): string;
  strong(text: string): string;
  /** Sets words off within a text. */
  marked(text: string, words: readonly Span[]): string;
}

/** The characters that can start inline markup or an automatic link. */
const INLINE_SYNTAX = /[\\`*_[\]<>&~|$]|:(?=\/\/)|(?<=www)\.|(?<=\w)@/gi;
const BLOCK_SYNTAX = /^[#+=-]|(?<=^\d{1,9})[.)](?= )/;

export const markdown: Markup = {
  kind: MarkupKind.Markdown,
  plain: escapeMarkdown,
  strong: (text) => `**${escapeMarkdown(text)}**`,
  marked: (text, words) => withMarks(text, words, escapeMarkdown, ['**', '**']),
};

export const plainText: Markup = {
  kind: MarkupKind.PlainText,
  plain: (text) => text,
  strong: (text) => text,
  marked: (text, words) => withMarks(text, words, (piece) => piece.trim(), ['«', '»']),
};

/** The start of a text, on one line. */
export function excerpt(text: string, longest: number): string {
  const characters = Array.from(
    text
      .slice(0, 4 * longest)
      .replace(/\s+/g, ' ')
      .trim(),
  );
  return characters.slice(0, longest).join('') + (characters.length > longest ? '…' : '');
}

/** Neighbouring words share one mark. */
function withMarks(
  text: string,
  words: readonly Span[],
  plain: Markup['plain'],
  [open, close]: readonly [string, string],
): string {
  const spaced = (piece: string): string =>
    `${/^\s/.test(piece) ? ' ' : ''}${plain(piece)}${/\S\s$/.test(piece.replace(/\s+/g, ' ')) ? ' ' : ''}`;
  let [shown, copied] = ['', 0];
  for (const { start, end } of words) {
    const gap = text.slice(copied, start);
    const goesOn = copied > 0 && /^[ -]?$/.test(gap);
    shown =
      (goesOn ? shown.slice(0, -close.length) + gap : shown + spaced(gap) + open) +
      plain(text.slice(start, end)) +
      close;
    copied = end;
  }
  return shown + spaced(text.slice(copied));
}

function escapeMarkdown(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .trim()
    .replace(INLINE_SYNTAX, (character, at: number, line: string) =>
      // A star between spaces is never emphasis, and editors that show the source stay readable.
      character === '*' && line[at - 1] === ' ' && line[at + 1] === ' ' ? character : `\\${character}`,
    )
    .replace(BLOCK_SYNTAX, '\\$&');
}
