import type { Span } from '../../text/span';
import type { Token, TokenKind } from './token';

/** A position in a list of tokens. */
export class Cursor {
  constructor(
    readonly tokens: readonly Token[],
    public index = 0,
  ) {}

  peek(ahead = 0): Token | undefined {
    return this.tokens[this.index + ahead];
  }

  at(kind: TokenKind, ...texts: string[]): boolean {
    return this.isNext(kind, texts);
  }

  /** Steps over the next token if it is of this kind and, where texts are given, one of them. */
  take(kind: TokenKind, ...texts: string[]): Token | undefined {
    return this.isNext(kind, texts) ? this.tokens[this.index++] : undefined;
  }

  /** Steps back to `index` if nothing was read from there. */
  orBackTo<T>(index: number, read: T | null): T | null {
    if (read === null) this.index = index;
    return read;
  }

  /** The text from the token at `index` through the last one taken. */
  spanFrom(index: number): Span {
    return { start: this.tokens[index]?.start ?? 0, end: this.peek(-1)?.end ?? 0 };
  }

  private isNext(kind: TokenKind, texts: readonly string[]): boolean {
    const token = this.tokens[this.index];
    return token?.kind === kind && (texts.length === 0 || texts.includes(token.text));
  }
}
