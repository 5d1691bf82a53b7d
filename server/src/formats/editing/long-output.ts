import { impliedPassage, lockPassage, type Passage } from '../../core/text/passage';
import { hashOf } from '../../core/trace/identity';
import type { Trace } from '../../core/trace/trace';

/** Of all the results in one document. An editor neither folds nor colours one that is much longer. */
const MOST_CHARACTERS = 4_000_000;
const SHORTEST_CUT = 400;
const SHORTENED = 'This result is shown shortened, so it cannot be changed here. Change it in its file.';

/** Gives a result as a run's document shows it. Where all together are too long, the longest lose their middle. */
export function outputShortener({ events, span }: Trace): (result: Passage) => Passage {
  const lengths = events.flatMap(({ kind, text }) => (kind === 'tool-result' ? text.text.length : []));
  const longest = Math.max(SHORTEST_CUT, longestThatFits(lengths));
  return (result) => {
    const { text } = result;
    if (text.length <= longest) return result;
    const kept = Math.floor(longest / 2);
    // The hash keeps two results apart that differ only in what is left out.
    const gap = `… ${text.length - 2 * kept} more characters are in the file (${hashOf(text).toString(36)}) …`;
    const shortened = [text.slice(0, kept), gap, text.slice(-kept)].join('\n');
    return lockPassage(impliedPassage(shortened, span), SHORTENED);
  };
}

function longestThatFits(lengths: readonly number[]): number {
  let room = MOST_CHARACTERS;
  for (const [index, length] of lengths.toSorted((a, b) => a - b).entries()) {
    const share = room / (lengths.length - index);
    if (length > share) return share;
    room -= length;
  }
  return Infinity;
}
