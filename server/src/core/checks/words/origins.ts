import { nearlyEqual } from '../../maths/compute/value';
import { shared } from '../subject/subject';
import { Mention, mentionsOf, rounded } from './mentions';

/** A number that a step uses without a source: not given, not written before, not worked out in the step. */
export class UnsourcedNumber extends Mention {
  constructor(
    { value, span, left, right }: Mention,
    readonly step: number,
    /** One operation on the numbers before it gives it, so it may have been worked out silently. */
    readonly isDerivable: boolean,
  ) {
    super(value, span, left, right);
  }
}

/** Small numbers, and the sizes of calendars, clocks, coins and measures. */
const COMMON_KNOWLEDGE = new Set([
  0, 1, 2, 3, 4, 7, 10, 12, 16, 24, 30, 31, 52, 60, 100, 180, 360, 365, 1000, 3600, 0.5, 0.25, 0.1, 0.05,
  0.01,
]);
const SILENT_FACTORS = [2, 3, 7, 12, 60, 100];
const HAS_FORMULAS = /\\[a-z([]|[\^=]|\$[a-z(]/i;
const RECENT = 16;
const DECIMALS = 6;

/** A story with numbers, where each number should have a source. In other maths, numbers are tried and recalled freely. */
export const isWordProblem = shared(
  (subject) => !HAS_FORMULAS.test(subject.problem?.text ?? '') && mentionsOf(subject).problem.length >= 2,
);

export const unsourcedNumbersOf = shared((subject): readonly UnsourcedNumber[] => {
  if (!isWordProblem(subject)) return [];
  const { problem, steps } = mentionsOf(subject);
  const givens = problem.slice(0, RECENT).map(({ value }) => value);
  const known = new Set<number>();
  for (const value of new Set(problem.map((given) => given.value)))
    for (const form of [value, value / 100, 1 + value / 100, 1 - value / 100, 100 * value])
      known.add(rounded(form, DECIMALS));
  const unsourced: UnsourcedNumber[] = [];
  const recent: number[] = [];
  steps.forEach((mentions, step) => {
    const results = new Set(mentions.filter(({ role }) => role === 'result').map(({ value }) => value));
    for (const mention of mentions) {
      const { value } = mention;
      const key = rounded(value, DECIMALS);
      if (known.has(key)) continue;
      if (!results.has(value)) {
        const isDerivable = subject.memo.derive(followsFrom, mention, [...givens, ...recent]);
        unsourced.push(new UnsourcedNumber(mention, step, isDerivable));
      }
      known.add(key);
      if (recent.push(value) > RECENT) recent.shift();
    }
  });
  return unsourced;
});

export function isCommonKnowledge(value: number): boolean {
  return COMMON_KNOWLEDGE.has(value);
}

function followsFrom({ value }: Mention, known: readonly number[]): boolean {
  const gives = (result: number): boolean => nearlyEqual(result, value);
  return known.some(
    (a) =>
      SILENT_FACTORS.some((factor) => gives(a * factor) || gives(a / factor)) ||
      known.some((b) => gives(a + b) || gives(a - b) || gives(a * b) || gives(a / b) || gives((a * b) / 100)),
  );
}
