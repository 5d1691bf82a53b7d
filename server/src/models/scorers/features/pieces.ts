import { isMaths, type Token } from './tokens';

/** Shorter words are mostly grammar. */
const MIN_CONTENT_WORD = 4;

/**
 * The pieces of a text that can be recognised when they come again; one may be listed twice. There are two for each
 * token, so each is a hash: to join and compare them as strings would cost more than all the other features.
 */
export interface Pieces {
  /** Three tokens in a row within a formula, or all of a shorter one. */
  readonly newMaths: number[];
  /** Cut to a stem, so that "divide" and "dividing" are one. */
  readonly newWords: number[];
  readonly newPairs: number[];
}

export function piecesOf(tokens: readonly Token[]): Pieces {
  const pieces: Pieces = { newMaths: [], newWords: [], newPairs: [] };
  let [run, previous, previousTwo] = [0, NaN, NaN];
  tokens.forEach((token, at) => {
    const { kind, text } = token;
    run = isMaths(token) ? run + 1 : 0;
    if (kind === 'stop') return;
    const hash = hashOf(text, text.length);
    const pair = joined(previous, hash);
    if (!Number.isNaN(pair)) pieces.newPairs.push(pair);
    if (kind === 'word' && text.length >= MIN_CONTENT_WORD)
      pieces.newWords.push(hashOf(text, MIN_CONTENT_WORD + 1));
    const next = tokens[at + 1];
    if (run >= 3) pieces.newMaths.push(joined(previousTwo, hash));
    else if (run > 0 && !(next && isMaths(next))) pieces.newMaths.push(run === 1 ? hash : pair);
    previous = hash;
    previousTwo = pair;
  });
  return pieces;
}

/** FNV-1a, of the text's first characters. */
function hashOf(text: string, length: number): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < length && at < text.length; at++)
    hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash;
}

/** An irrational factor fills all 53 bits of the result. */
function joined(first: number, second: number): number {
  return first * Math.PI + second;
}
