import { mayCalculate } from '../trace/calculation';
import { passagesOf } from '../trace/passages';
import type { Reasoning } from '../trace/trace';
import { figuresAmong, restates } from './figures';
import { isContent, withoutAccents, wordsIn, type Word } from './words';

const MOST_WORDS = 8;
/** No passage is expected to hold these. */
const CHOICE = /^\W*(?:yes|no|true|false|maybe|none|unknown|unanswerable|n\/a|[a-j])\W*$/i;

/** Whether no passage holds any accepted answer, so that retrieval may have failed. False where that cannot be told. */
export function lacksReference(trace: Reasoning, references: readonly string[]): boolean {
  const passages = references.length > 0 ? passagesOf(trace) : [];
  if (passages.length === 0) return false;
  const wanted = references.map((text) => ({ text, words: wordsIn(text).filter(isContent) }));
  const isWorkedOut = trace.steps.some(({ text }) => mayCalculate(text));
  const isSought = ({ text, words }: (typeof wanted)[number]): boolean =>
    words.length > 0 && words.length <= MOST_WORDS && !CHOICE.test(text) && !(isWorkedOut && /\d/.test(text));
  if (!wanted.every(isSought)) return false;
  return !passages.some((passage) => {
    // Scripts without spaces have no words to match.
    if (wanted.some(({ text }) => !/\d/.test(text) && passage.text.includes(text))) return true;
    // A word's stem is how it starts, so most passages need not be read.
    const plain = withoutAccents(passage.text.toLowerCase());
    const mayHold = ({ kind, stem }: Word): boolean =>
      (kind !== 'word' && kind !== 'name') || plain.includes(stem);
    if (!wanted.some(({ words }) => words.every(mayHold))) return false;
    const held = wordsIn(passage.text);
    const [stems, figures] = [new Set(held.map(({ stem }) => stem)), figuresAmong(held)];
    return wanted.some(({ text, words }) =>
      words.every((word) => stems.has(word.stem) || restates(word, text, figures)),
    );
  });
}
