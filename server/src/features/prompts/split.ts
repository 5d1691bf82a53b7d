import { groupBy } from '../../core/text/group-by';
import { hashOf, plainText } from '../../core/trace/identity';
import type { Case } from './cases';

/** The traces of one problem. They rise and fall together, so they count once and stay on one side. */
export type Problem = readonly Case[];

/** Some problems, and how often each is sampled under one prompt. */
export interface Part {
  readonly problems: readonly Problem[];
  readonly samples: number;
}

export interface Split {
  readonly training: Part;
  readonly heldOut: Part;
}

/** With fewer, not even a gain on every problem would be unlikely by chance. */
export const FEWEST_IN_A_PART = 6;
export const SMALLEST_BUDGET = 30;

/** The share of the budget that one prompt may take on each part, and the most samples of a problem there. */
const TRAINING = { share: 1 / 12, samples: 2 };
const HELD_OUT = { share: 1 / 5, samples: 4 };

/** One question with other passages is the same problem, unless that is all that the run asks, as "Sum it up" may be. */
export function problemsOf(cases: readonly Case[]): Map<string, Problem> {
  const by = (keyOf: (each: Case) => string): Map<string, Problem> =>
    groupBy(cases, (each) =>
      each.replay && each.taskId ? `\n${each.taskId}\n${each.taskScope ?? ''}` : keyOf(each),
    );
  const wording = ({ problem }: Case): string => plainText(problem ?? '').toLowerCase();
  const byWording = by(wording);
  return byWording.size >= 2 * FEWEST_IN_A_PART
    ? byWording
    : by((each) => `${wording(each)}\n${each.contextDigest ?? ''}`);
}

/** By a hash, so that neither the order of the file nor any outcome decides what is held out. */
export function split(problems: ReadonlyMap<string, Problem>, budget: number, seed: number): Split {
  const shuffled = Array.from(problems, ([key, problem]) => ({ problem, rank: hashOf(`${seed} ${key}`) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ problem }) => problem);
  const heldOut = partOf(shuffled.slice(0, Math.ceil(shuffled.length / 2)), budget, HELD_OUT);
  return {
    heldOut,
    training: partOf(failuresFirst(shuffled.slice(heldOut.problems.length)), budget, TRAINING),
  };
}

export function callsFor({ problems, samples }: Part): number {
  return problems.length * samples;
}

function partOf(problems: readonly Problem[], budget: number, limit: typeof TRAINING): Part {
  const calls = Math.max(FEWEST_IN_A_PART, Math.floor(budget * limit.share));
  const taken = problems.slice(0, calls);
  return { problems: taken, samples: Math.min(limit.samples, Math.floor(calls / taken.length)) };
}

/** In turn, so that a small part has faults to learn from even where they are rare, and shows what a change breaks. */
function failuresFirst(problems: readonly Problem[]): Problem[] {
  const sides = groupBy(problems, (problem) => problem.some(({ hasFailed }) => hasFailed));
  return problems.flatMap((_, index) =>
    [true, false].flatMap((side) => sides.get(side)?.slice(index, index + 1) ?? []),
  );
}
