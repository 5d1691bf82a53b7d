import { groupBy } from '../text/group-by';
import { sourceEdit, type Passage } from '../text/passage';
import { applyEdits, type TextEdit } from '../text/span';
import { rewritten } from './events';
import type { Finding, Fix, Place, TraceEdit } from './finding';
import type { Reasoning } from './trace';

type Position = Pick<TraceEdit, 'place' | 'span'>;

export function passageAt(reasoning: Reasoning, place: Place): Passage {
  const passage =
    place === 'answer'
      ? (reasoning.answer ?? reasoning.steps.at(-1) ?? reasoning.events.at(-1)?.text)
      : reasoning.steps[place];
  if (!passage) throw new RangeError(`The trace has no text at ${place}.`);
  return passage;
}

export function editsOf({ edits, carried, notes }: Fix): TraceEdit[] {
  return [...edits, ...carried, ...(notes.carried ? [notes.carried] : [])];
}

/** A finding stands without its fix if the fix's edits collide, since no editor could apply them. */
export function usableFix({ fix }: Finding): Fix | null {
  const edits = fix ? editsOf(fix).sort(byPosition) : [];
  const collides = edits.some((edit, index) => {
    const next = edits[index + 1];
    return next?.place === edit.place && next.span.start < edit.span.end;
  });
  return collides ? null : fix;
}

export function placeOrder(place: Place): number {
  return place === 'answer' ? Number.MAX_SAFE_INTEGER : place;
}

/** Sorts findings or edits into reading order. */
export function byPosition(a: Position, b: Position): number {
  return placeOrder(a.place) - placeOrder(b.place) || a.span.start - b.span.start;
}

/** The edits as the source needs them, or null if any cannot be made: half a fix would be a new slip. */
export function sourceEdits(reasoning: Reasoning, edits: readonly TraceEdit[]): TextEdit[] | null {
  const made = edits.map((edit) => sourceEdit(passageAt(reasoning, edit.place), edit));
  return made.every((edit) => edit !== null) ? made : null;
}

/** The trace as it would read after the edits. Its positions in the source no longer hold. */
export function editedReasoning<R extends Reasoning>(trace: R, edits: readonly TraceEdit[]): R {
  const byPlace = groupBy(edits, ({ place }) => place);
  const edited = <P extends Passage>(passage: P, place: Place): P => {
    const own = byPlace.get(place);
    return own ? { ...passage, text: applyEdits(passage.text, own) } : passage;
  };
  return rewritten(trace, edited, { answer: trace.answer && edited(trace.answer, 'answer') });
}
