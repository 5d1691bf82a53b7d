import { NO_KNOWN_CAUSE } from '../../analysis/runs/cause';
import { compareText, isGraded } from '../../analysis/runs/run-trace';
import { shareChangeInterval } from '../../core/statistics/intervals';
import type { FaultChange } from '../../protocol/comparison';
import { isOpenToJudge, kindOf, type FaultKind } from '../../protocol/faults';
import type { Graded } from './pair';

interface Tally {
  readonly kind: FaultKind;
  readonly counts: Record<'old' | 'new', number>;
  /** Sums of each problem's share. */
  readonly shares: Record<'old' | 'new', number>;
  /** By the problem's index. Most problems have none. */
  readonly differences: Map<number, number>;
}

/** Takes the pairs of each problem. A run may have hundreds of groups, so one pass serves them all. */
export function faultChanges(problems: readonly (readonly Graded[])[]): FaultChange[] {
  const tallies = new Map<string, Tally>();
  for (const [index, pairs] of problems.entries()) {
    for (const run of ['old', 'new'] as const) {
      const causes = pairs.flatMap((pair) => causesIn(pair, run));
      for (const cause of causes.filter((each) => each !== null)) {
        const tally = tallies.get(cause.title) ?? emptyTally(cause);
        tallies.set(cause.title, tally);
        tally.counts[run]++;
        tally.shares[run] += 1 / causes.length;
        const difference = (run === 'new' ? 1 : -1) / causes.length;
        tally.differences.set(index, (tally.differences.get(index) ?? 0) + difference);
      }
    }
  }
  const problemCount = problems.length;
  const changes = Array.from(tallies.values(), ({ kind, counts, shares, differences }) => {
    const [old, now] = [shares.old / problemCount, shares.new / problemCount];
    const interval = shareChangeInterval(problems.map((_, index) => differences.get(index) ?? 0));
    return { ...kind, counts, old, new: now, difference: now - old, interval, problemCount };
  });
  return changes.sort(
    (a, b) =>
      sizeOf(b.difference) - sizeOf(a.difference) ||
      sizeOf(b.new) - sizeOf(a.new) ||
      compareText(a.title, b.title),
  );
}

/** Both sides are held to the same evidence, or a group would change with what happens to be known of each. */
function causesIn(pair: Graded, run: 'old' | 'new'): (FaultKind | null)[] {
  const isJudged = [...pair.old, ...pair.new].every(
    ({ sample }) => sample.isJudged || !isOpenToJudge(sample),
  );
  return pair[run].map((trace) => {
    const { cause } = trace.sample;
    const isRight = pair.right?.has(trace);
    // It is graded by the other run's reference.
    if (isRight && !isGraded(trace)) return null;
    if (cause && (isJudged || cause.kind !== 'judge')) return cause;
    const isWrong = isGraded(trace) ? trace.sample.outcome === 'incorrect' : isRight === false;
    return isWrong ? NO_KNOWN_CAUSE : null;
  });
}

function emptyTally(kind: FaultKind): Tally {
  return {
    kind: kindOf(kind),
    counts: { old: 0, new: 0 },
    shares: { old: 0, new: 0 },
    differences: new Map(),
  };
}

/** Sums of the same shares in another order differ in their last digits. */
function sizeOf(share: number): number {
  return Math.round(1e9 * Math.abs(share));
}
