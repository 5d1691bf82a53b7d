import type { Span } from '../../text/span';
import { is, type Token, type TokenKind } from './token';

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
    return is(this.peek(), kind, ...texts);
  }

  /** Steps over the next token if it is of this kind and, where texts are given, one of them. */
  take(kind: TokenKind, ...texts: string[]): Token | undefined {
    return this.at(kind, ...texts) ? this.tokens[this.index++] : undefined;
  }

  /** Runs a reader, and steps back if it reads nothing. */
  attempt<T>(read: () => T | null): T | null {
    const index = this.index;
    const result = read();
    if (result === null) this.index = index;
    return result;
  }

  /** The text from the token at `index` through the last one taken. */
  spanFrom(index: number): Span {
    return { start: this.tokens[index]?.start ?? 0, end: this.peek(-1)?.end ?? 0 };
  }
}
