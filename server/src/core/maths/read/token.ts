import type { Span } from '../../text/span';

export type TokenKind =
  | 'number'
  | 'symbol'
  | 'word'
  | 'function'
  /** Takes LaTeX arguments, as `\frac` does, or none, as `\pi`. */
  | 'command'
  | 'operator'
  | 'relation'
  /** A relation in words, such as "gives". It may turn out to be mere prose. */
  | 'verb'
  | 'open'
  | 'close'
  | 'bar'
  | 'comma'
  /** Ends a statement: punctuation, a new line or an arrow. */
  | 'break'
  /** Notation that we cannot read. It makes the expression around it unreadable. */
  | 'unknown';

/** What a piece of notation means, whichever way it was spelled. */
export interface Meaning {
  readonly kind: TokenKind;
  readonly text: string;
}

export interface Token extends Span, Meaning {
  /** White space comes before it. */
  readonly spaced: boolean;
  /** Which stretch of delimited maths it lies in, from 1; 0 in prose. */
  readonly region: number;
}

export function is(token: Meaning | undefined, kind: TokenKind, ...texts: string[]): boolean {
  return token?.kind === kind && (texts.length === 0 || texts.includes(token.text));
}

const OPENS_OPERAND: readonly TokenKind[] = ['number', 'symbol', 'function', 'command', 'open'];

export function startsOperand(token: Token | undefined): boolean {
  return token !== undefined && OPENS_OPERAND.includes(token.kind);
}

export function endsOperand(token: Token | undefined): boolean {
  const kind = token?.kind;
  return kind === 'number' || kind === 'symbol' || kind === 'close' || is(token, 'operator', '%', '!', '°');
}
