import { RE2JS } from 're2js';
import { reasonOf } from '../errors';

/** RE2 never backtracks: its work is at most the pattern's size times the text's length. This is a few seconds. */
const MOST_WORK = 2e8;
const LONGEST_PATTERN = 2000;

/** Why a pattern cannot be used; null if it can. */
export function patternFault(pattern: string): string | null {
  if (pattern.length > LONGEST_PATTERN) return `A pattern may have at most ${LONGEST_PATTERN} characters`;
  try {
    RE2JS.compile(pattern);
    return null;
  } catch (error) {
    return `The pattern is not in RE2's syntax, which has no look-around and no back-references (${reasonOf(error)})`;
  }
}

/** The first match, or null. Throws, and does not start, if the search could take long. */
export function firstMatch(gate: { readonly pattern: string }, text: string): string | null {
  const pattern = RE2JS.compile(gate.pattern);
  if (pattern.programSize() * text.length > MOST_WORK)
    throw new Error('The text is too long for so large a pattern.');
  const matcher = pattern.matcher(text);
  return matcher.find() ? (matcher.group() ?? '') : null;
}
