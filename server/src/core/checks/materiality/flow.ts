// Where the numbers of a slip go. It follows values, not algebra, so it works in any notation and language.
import { writtenDigits } from '../../maths/compute/rounding';
import type { Literal } from '../../maths/expression';
import { contains, type Span } from '../../text/span';
import { givensOf } from '../carry/sources';
import { shared, type Subject } from '../subject/subject';

export interface Flow {
  /** The slip's own numbers, and those that first appear after one of them in a step. */
  readonly values: ReadonlySet<number>;
  /** The last step that has one of them. */
  readonly lastStep: number;
}

/** A short number turns up anywhere by chance, so it is followed only this many steps. */
export const NEARBY_STEPS = 3;

interface Mention {
  readonly step: number;
  readonly literal: Literal;
}

const mentionsByValue = shared(({ maths }) => {
  const mentions = new Map<number, Mention[]>();
  maths.forEach(({ numbers }, step) => {
    for (const literal of numbers) {
      const value = literal.value.valueOf();
      if (!mentions.get(value)?.push({ step, literal })) mentions.set(value, [{ step, literal }]);
    }
  });
  return mentions;
});

export function flowFrom(subject: Subject, step: number, span: Span): Flow {
  const mentions = mentionsByValue(subject);
  const givens = givensOf(subject);
  const values = new Set<number>();
  const pending: Mention[] = [];
  /** By step: where the search for new numbers has begun. */
  const searchedFrom = new Map<number, number>();
  const derive = (mention: Mention): void => {
    const value = mention.literal.value.valueOf();
    if (!values.has(value)) pending.push(mention);
    values.add(value);
  };
  const deriveAfter = (at: number, position: number): void => {
    if ((searchedFrom.get(at) ?? Infinity) <= position) return;
    searchedFrom.set(at, position);
    for (const literal of subject.maths[at]?.numbers ?? []) {
      const value = literal.value.valueOf();
      const isNew = mentions.get(value)?.[0]?.literal === literal && !givens.has(value);
      if (literal.span.start >= position && isNew) derive({ step: at, literal });
    }
  };

  const own = subject.maths[step]?.numbers.filter((literal) => contains(span, literal.span)) ?? [];
  const result = own.at(-1);
  // It may have been seen before, unless it is only copied from the other side.
  if (result && own.find(({ value }) => value.equals(result.value)) === result)
    derive({ step, literal: result });
  deriveAfter(step, span.start);
  let lastStep = step;
  for (const { step: from, literal } of pending) {
    const until = isTelling(literal) && !givens.has(literal.value.valueOf()) ? Infinity : from + NEARBY_STEPS;
    for (const use of mentions.get(literal.value.valueOf()) ?? []) {
      const isLater = use.step > from || (use.step === from && use.literal.span.start > literal.span.start);
      if (!isLater || use.step > until) continue;
      lastStep = Math.max(lastStep, use.step);
      deriveAfter(use.step, use.literal.span.end);
    }
  }
  return { values, lastStep };
}

/** Whether it has too many digits to turn up again by chance. */
export function isTelling(literal: Literal): boolean {
  return writtenDigits(literal).replace(/^0+|0{2,}$/g, '').length >= 3;
}
