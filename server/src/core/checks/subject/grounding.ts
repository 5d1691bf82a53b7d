import { conflictsIn, type Conflicts } from '../../support/conflicts';
import { groundingOf } from '../../support/sentences';
import { shared } from './subject';

/** Each sentence of an answer from documents, with its conflicts. Null for any other trace. */
export const sentencesIn = shared((subject): Conflicts | null => {
  const grounding = groundingOf(subject, subject.memo);
  return grounding && subject.memo.latest(conflictsIn, grounding);
});
