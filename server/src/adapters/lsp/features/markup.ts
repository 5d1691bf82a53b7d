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

/** VS Code draws `$(name)` as an icon, and an answer such as `$(x)$` is not one. */
export function withoutIcons(text: string): string {
  return text.replaceAll('$(', '$\u200b(');
}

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
