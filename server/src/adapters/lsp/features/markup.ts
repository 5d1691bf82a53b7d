import { MarkupKind } from 'vscode-languageserver';

/** Writes a hover's parts. All text goes through `plain`, so that a trace cannot add links or images. */
export interface Markup {
  readonly kind: MarkupKind;
  plain(text: string): string;
  strong(text: string): string;
}

/** The characters that can start inline markup or an automatic link. */
const INLINE_SYNTAX = /[\\`*_[\]<>&~|$]|:(?=\/\/)|(?<=www)\.|(?<=\w)@/gi;
const BLOCK_SYNTAX = /^[#+=-]|(?<=^\d{1,9})[.)](?= )/;

export const markdown: Markup = {
  kind: MarkupKind.Markdown,
  plain: escapeMarkdown,
  strong: (text) => `**${escapeMarkdown(text)}**`,
};

export const plainText: Markup = {
  kind: MarkupKind.PlainText,
  plain: (text) => text,
  strong: (text) => text,
};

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
