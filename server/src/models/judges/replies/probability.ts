import type { ChosenToken } from '../../../protocol/chat';
import type { Mark } from './opinion';
import { VERDICT_WORDS } from './verdict-words';

/** Below this a grammar forced the verdict on a model that meant to write something else. */
const LEAST_MASS = 0.2;

/** P(sound) / (P(sound) + P(wrong)) at the verdict's first token. `text` is the end of what the tokens spell. */
export function probabilityAt(mark: Mark, text: string, tokens: readonly ChosenToken[] = []): number | null {
  const chosen = tokenAt(mark, text, tokens);
  if (!chosen || sideOf(chosen.token) === null) return null;
  const rivals = chosen.rivals.filter(({ token }) => token !== chosen.token);
  if (rivals.length === 0) return null;
  const mass = { sound: 0, wrong: 0 };
  for (const { token, logprob } of [chosen, ...rivals]) {
    const side = sideOf(token);
    if (side) mass[side] += Math.exp(logprob);
  }
  const total = mass.sound + mass.wrong;
  return total >= LEAST_MASS ? mass.sound / total : null;
}

/** The same tokens for `probabilityAt` in far less space: those that begin no verdict are joined. */
export function compactTokens(tokens: readonly ChosenToken[]): ChosenToken[] {
  const compact: ChosenToken[] = [];
  for (const chosen of tokens) {
    const last = compact.at(-1);
    if (sideOf(chosen.token) !== null) compact.push(chosen);
    else if (last?.rivals.length === 0)
      compact[compact.length - 1] = { ...last, token: last.token + chosen.token };
    else compact.push({ ...chosen, rivals: [] });
  }
  return compact;
}

/** Tokens spell non-ASCII text unreliably, so the word is found by counting its occurrences from the end. */
function tokenAt(mark: Mark, text: string, tokens: readonly ChosenToken[]): ChosenToken | undefined {
  const { word, offset } = mark;
  const spelt = tokens.map(({ token }) => token).join('');
  const fromEnd = text.slice(offset).split(word).length - 1;
  const pieces = spelt.split(word);
  if (fromEnd < 1 || pieces.length <= fromEnd) return undefined;
  const start = pieces.slice(0, -fromEnd).join(word).length;
  let end = 0;
  return tokens.find(({ token }) => (end += token.length) > start);
}

/** A token may be only the start of a word, as "in" is of "incorrect". */
function sideOf(token: string): 'sound' | 'wrong' | null {
  const start = token.replace(/[^a-z]/gi, '').toLowerCase();
  const verdicts = [...VERDICT_WORDS].flatMap(([word, verdict]) => (word.startsWith(start) ? verdict : []));
  if (verdicts.length === 0) return null;
  if (verdicts.every((verdict) => verdict === 'incorrect')) return 'wrong';
  return verdicts.includes('incorrect') ? null : 'sound';
}
