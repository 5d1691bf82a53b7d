import type { Comparison, Pair, Unpaired } from '../../protocol/comparison';
import { changesOf } from './changes';
import { joinRuns, reasonsAgainst, type Sides } from './join';
import { graded, pairOf } from './pair';

export type Differences = Omit<Comparison, 'schema' | 'scorer' | 'aggregate' | 'problems'>;

export function compareRuns(runs: Sides): Differences {
  const { joined, left } = joinRuns(runs);
  const gradedPairs = joined.map(graded);
  const pairAt = new Map(gradedPairs.map(pairOf).map(({ pair, shown }) => [shown, pair]));
  const inOrder = runs.new.flatMap((trace) => pairAt.get(trace) ?? []);
  const thatAre = (change: Pair['change']): Pair[] => inOrder.filter((pair) => pair.change === change);
  const unpaired = (['old', 'new'] as const).flatMap((run): Unpaired[] => {
    const reasonFor = reasonsAgainst(runs[run === 'old' ? 'new' : 'old']);
    return left[run].map((trace) => ({
      run,
      ...trace.sample,
      problem: trace.problem,
      reason: reasonFor(trace),
    }));
  });
  return {
    worse: thatAre('worse').map(({ id }) => id),
    better: thatAre('better').map(({ id }) => id),
    unmatched: [...new Set(unpaired.map(({ id }) => id))],
    ...changesOf(gradedPairs),
    pairs: [...thatAre('worse'), ...thatAre('better'), ...thatAre('same')],
    unpaired,
  };
}

/** Whether the whole interval says that accuracy fell, or without references, that proved errors rose. */
export function isWorseBeyondNoise({
  changes: { accuracy, provedError },
}: Pick<Comparison, 'changes'>): boolean {
  return accuracy ? (accuracy.interval?.high ?? 0) < 0 : (provedError?.interval?.low ?? 0) > 0;
}
