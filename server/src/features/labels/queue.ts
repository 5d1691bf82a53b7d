import type { LabelOrder, TraceText } from '../../protocol/labels';
import type { LabelBook } from '../../workspace/labels/label-book';
import { standingOf } from './step-labels';

/** A step that a person has yet to label. */
export interface OpenStep {
  readonly step: number;
  /** From 0, for a score of 0 or 1, to 0.5. A step without a score has the most. */
  readonly doubt: number;
}

/**
 * The steps that a person must still label to settle the trace, the most urgent first. Those after a bad step are not
 * among them, since a step is judged on the footing that those before it are sound.
 */
export function openSteps(
  trace: TraceText,
  scores: readonly { readonly score: number | null }[],
  book: LabelBook,
  order: LabelOrder,
): OpenStep[] {
  const steps = standingOf(trace, book.labelsOf(trace, ['person'])).open.map((step) => {
    const score = scores[step]?.score ?? 0.5;
    return { step, doubt: Math.min(score, 1 - score) };
  });
  return order === 'leastCertain' ? steps.sort((a, b) => b.doubt - a.doubt) : steps;
}

/** The first of the items whose next step is the most urgent. */
export function mostUrgent<Item extends { readonly next: OpenStep }>(
  items: readonly Item[],
  order: LabelOrder,
): Item | null {
  const inOrder = order === 'leastCertain' ? items.toSorted((a, b) => b.next.doubt - a.next.doubt) : items;
  return inOrder[0] ?? null;
}
