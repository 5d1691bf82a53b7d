import { contextOf } from '../../../core/trace/events';
import type { Reasoning, Step } from '../../../core/trace/trace';

/** A trace with no more steps than this is judged one step at a time. */
const LONGEST_UNCHUNKED = 20;
const MOST_STEPS = 6;
const MOST_CHARACTERS = 1500;
/** A lone "Hmm." or "Let me check." belongs with what it leads to. */
const FEWEST_CHARACTERS = 120;
const NEW_PURPOSE =
  /^[\W\d]{0,8}(?:wait|hmm+|alternatively|another|now|next|finally|case \d|let me|let['’]s|to (?:check|verify|find)|but (?:wait|let|first))\b/i;

/** Cuts a long trace into runs of steps that each serve one purpose, after StepWiser. */
export function chunksOf(reasoning: Reasoning): number[][] {
  const { steps } = reasoning;
  const afterContext = new Set(contextOf(reasoning).map(({ beforeStep }) => beforeStep));
  const chunks: number[][] = [];
  let length = 0;
  for (const [index, step] of steps.entries()) {
    const chunk = chunks.at(-1);
    const isFull = chunk?.length === MOST_STEPS || length + step.text.length > MOST_CHARACTERS;
    const isApart = steps.length <= LONGEST_UNCHUNKED || afterContext.has(index);
    if (!chunk || isFull || isApart || startsNewPurpose(step, steps[index - 1], length)) {
      chunks.push([index]);
      length = step.text.length;
    } else {
      chunk.push(index);
      length += step.text.length;
    }
  }
  return chunks;
}

function startsNewPurpose(step: Step, previous: Step | undefined, chunkLength: number): boolean {
  return (
    step.channel !== previous?.channel || (chunkLength >= FEWEST_CHARACTERS && NEW_PURPOSE.test(step.text))
  );
}
