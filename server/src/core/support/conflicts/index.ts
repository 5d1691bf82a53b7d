import type { Grounding, Sentence } from '../sentences';
import type { Conflict } from './conflict';
import { fieldConflicts } from './fields';
import { changedMeasures } from './measures';
import { flippedNegation, flippedPrefix } from './negation';
import { newFigures } from './new-figures';
import { swapsIn } from './swaps';

/** The faults that can be pinned to a few words. Most cannot. */
export function conflictsOf(sentence: Sentence, { sources, calculates, isEnglish }: Grounding): Conflict[] {
  if (sentence.claimsNothing || !isEnglish) return [];
  const found = [swapsIn, changedMeasures, flippedNegation, flippedPrefix, fieldConflicts].flatMap((find) =>
    find(sentence, sources),
  );
  // A calculation makes figures in more ways than can be retraced.
  return found.length > 0 || calculates ? found : newFigures(sentence, sources);
}
