import type { Grounding, Sentence } from '../sentences';
import type { Conflict } from './conflict';
import { fieldConflicts } from './fields';
import { changedMeasures } from './measures';
import { flippedNegation, flippedPrefix } from './negation';
import { newFigures } from './new-figures';
import { swapsIn } from './swaps';

export type Conflicts = ReadonlyMap<Sentence, readonly Conflict[]>;

/** Each sentence, with the faults that can be pinned to a few of its words. Most cannot. */
export function conflictsIn(grounding: Grounding): Conflicts {
  return new Map(grounding.sentences.map((sentence) => [sentence, conflictsOf(sentence, grounding)]));
}

function conflictsOf(sentence: Sentence, { sources, calculates, isEnglish }: Grounding): Conflict[] {
  if (sentence.claimsNothing || !isEnglish) return [];
  const found = [swapsIn, changedMeasures, flippedNegation, flippedPrefix, fieldConflicts].flatMap((find) =>
    find(sentence, sources),
  );
  // A calculation makes figures in more ways than can be retraced.
  return found.length > 0 || calculates ? found : newFigures(sentence, sources);
}
