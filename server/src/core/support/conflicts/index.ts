import { isEnglish } from '../language';
import type { Sentence } from '../sentences';
import type { Sources } from '../sources';
import type { Conflict } from './conflict';
import { fieldConflicts } from './fields';
import { flippedNegation } from './negation';
import { swapsIn } from './swaps';

/** The contradictions that can be pinned to a few words. Most cannot. */
export function conflictsOf(sentence: Sentence, sources: Sources): Conflict[] {
  if (sentence.claimsNothing || !isEnglish(sentence.text)) return [];
  return [swapsIn, flippedNegation, fieldConflicts].flatMap((find) => find(sentence, sources));
}
