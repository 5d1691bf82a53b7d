import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';

/** Control characters, line separators and the marks that reorder text. */
const STEERS_THE_TERMINAL = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;
const BLANK = /\s/;
const ELLIPSIS = '…';
const MAX_NAMED = 5;

/** Users' text as one harmless line. Each character becomes one character, so offsets still hold. */
export function inert(text: string): string {
  return text.replace(STEERS_THE_TERMINAL, (character) => (BLANK.test(character) ? ' ' : '\ufffd'));
}

/** As much of the start as fits the columns. */
export function clipEnd(text: string, columns: number): string {
  const kept = fitting(Array.from(text.slice(0, 2 * columns)), columns).join('');
  return kept === text ? text : fitting(Array.from(kept), columns - 1).join('') + ELLIPSIS;
}

/** As much of the end as fits the columns. */
export function clipStart(text: string, columns: number): string {
  const kept = fitting(Array.from(text.slice(-2 * columns)).reverse(), columns);
  if (kept.join('').length === text.length) return text;
  const end = fitting(kept, columns - 1).reverse();
  return ELLIPSIS + end.join('');
}

/** Breaks a sentence at spaces. A word that is longer than a line stays whole. */
export function wrap(sentence: string, columns: number): string[] {
  // GitHub Actions obeys a line that opens with two colons.
  return wrapAnsi(inert(sentence), columns)
    .replace(/^( *)::/gm, '$1: ')
    .split('\n');
}

/** One list of the parts that apply, so that a condition can stand before each. */
export function present(...parts: (string | readonly string[] | false | null | undefined)[]): string[] {
  return parts.flat().filter((part) => typeof part === 'string');
}

/** As many of them as a message has room for. */
export function firstNames(names: readonly string[]): string {
  return names.slice(0, MAX_NAMED).join(', ') + (names.length > MAX_NAMED ? ', …' : '');
}

function fitting(characters: readonly string[], columns: number): string[] {
  let used = 0;
  const overflow = characters.findIndex((character) => (used += stringWidth(character)) > columns);
  return characters.slice(0, overflow === -1 ? undefined : overflow);
}
