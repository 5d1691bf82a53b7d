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

/** A mention that is followed. */
interface Source extends Mention {
  readonly value: number;
  /** The last step in which its value counts as a use of it. */
  readonly until: number;
}

/** By step, the numbers that appear there for the first time. Every slip of a trace goes through them. */
const newNumbersOf = shared((subject): Source[][] => {
  const [mentions, givens] = [mentionsByValue(subject), givensOf(subject)];
  const byStep = subject.maths.map((): Source[] => []);
  for (const [value, [first]] of mentions)
    if (first && !givens.has(value)) byStep[first.step]?.push(sourceOf(subject, first));
  return byStep;
});

function sourceOf(subject: Subject, { step, literal }: Mention): Source {
  const value = literal.value.valueOf();
  const until = isTelling(literal) && !givensOf(subject).has(value) ? Infinity : step + NEARBY_STEPS;
  return { step, literal, value, until };
}

export function flowFrom(subject: Subject, step: number, span: Span): Flow {
  const [mentions, newNumbers] = [mentionsByValue(subject), newNumbersOf(subject)];
  const values = new Set<number>();
  const pending: Source[] = [];
  /** By step: where the search for new numbers has begun. */
  const searchedFrom = new Map<number, number>();
  const derive = (source: Source): void => {
    if (!values.has(source.value)) pending.push(source);
    values.add(source.value);
  };
  const deriveAfter = (at: number, position: number): void => {
    if ((searchedFrom.get(at) ?? Infinity) <= position) return;
    searchedFrom.set(at, position);
    for (const source of newNumbers[at] ?? []) if (source.literal.span.start >= position) derive(source);
  };

  const own = subject.maths[step]?.numbers.filter((literal) => contains(span, literal.span)) ?? [];
  const result = own.at(-1);
  // It may have been seen before, unless it is only copied from the other side.
  if (result && own.find(({ value }) => value.equals(result.value)) === result)
    derive(sourceOf(subject, { step, literal: result }));
  deriveAfter(step, span.start);
  let lastStep = step;
  for (const { step: from, literal, value, until } of pending) {
    for (const use of mentions.get(value) ?? []) {
      if (use.step > until) break;
      const isLater = use.step > from || (use.step === from && use.literal.span.start > literal.span.start);
      if (!isLater) continue;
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
