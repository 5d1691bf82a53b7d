import { textAt } from '../../text/span';
import { isExact } from '../figures';
import type { Sentence } from '../sentences';
import type { Conflict } from './conflict';

const MOST_NAMED = 4;

/** Figures and dates that the model was given nowhere, and that follow from none that it was. */
export function newFigures({ text, unseen }: Sentence): Conflict[] {
  const figures = unseen.filter((word) => isExact(word, text));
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
