import { textAt } from '../../text/span';
import { isExact } from '../figures';
import type { Sentence } from '../sentences';
import type { Sources } from '../sources';
import type { Word } from '../words';
import type { Conflict } from './conflict';

const MOST_NAMED = 4;

/** Figures and dates that the model was given nowhere, and that follow from none that it was. */
export function newFigures({ text, words, unseen }: Sentence, sources: Sources): Conflict[] {
  const denial = words.find(({ kind }) => kind === 'negation')?.start ?? Infinity;
  // A passage's "a year earlier" gives one too.
  const isNextYear = ({ kind, value = 0 }: Word): boolean =>
    kind === 'year' && [value - 1, value + 1].some((year) => sources.holding(String(year)).length > 0);
  const figures = unseen.filter((word) => isExact(word, text) && word.start < denial && !isNextYear(word));
  const [first] = figures;
  if (!first) return [];
  const written = [...new Set(figures.map((word) => textAt(text, word)))].slice(0, MOST_NAMED);
  const message = `No passage gives ${written.join(' or ')}.`;
  return [
    {
      kind: 'new-figure',
      span: { start: first.start, end: first.end },
      source: null,
      message,
      replacement: null,
    },
  ];
}
