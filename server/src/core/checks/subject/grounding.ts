import { conflictsOf } from '../../support/conflicts';
import type { Conflict } from '../../support/conflicts/conflict';
import { groundingOf, type Sentence } from '../../support/sentences';
import { shared } from './subject';

/** Each sentence of an answer from documents, with its conflicts. Null for any other trace. */
export const sentencesIn = shared((subject): ReadonlyMap<Sentence, readonly Conflict[]> | null => {
  const grounding = groundingOf(subject, subject.memo);
  return grounding && new Map(grounding.sentences.map((each) => [each, conflictsOf(each, grounding)]));
});
