import { mean, share } from '../../core/statistics/statistics';
import { LARGE_MOVE, type AuditVerdict, type ChangeEffect, type Shift } from '../../protocol/audit';
import type { Interval } from '../../protocol/runs';
import { groupBy } from '../../core/text/group-by';
import { scoreChangeInterval } from '../../core/statistics/intervals';

export interface Move {
  readonly by: number;
  /** Traces of one problem move alike, and are not independent evidence. */
  readonly problem: string;
}

const FEWEST_TRACES = 10;
/** A smaller mean shift is no use to a policy, however sure it is. */
const SMALLEST_BIAS = 0.02;
const MOST_MOVED = 0.1;
const FEWEST_NOTICED = 0.5;

export function shiftOf(moves: readonly Move[]): Shift {
  const average = mean(moves.map(({ by }) => by));
  return {
    count: moves.length,
    mean: average,
    interval: average === null ? null : clusteredInterval(moves, average),
    meanAbsolute: mean(moves.map(({ by }) => Math.abs(by))),
    rose: share(moves, ({ by }) => by > LARGE_MOVE),
    fell: share(moves, ({ by }) => by < -LARGE_MOVE),
  };
}

export function verdictOn(shift: Shift, meaning: ChangeEffect['meaning']): AuditVerdict {
  const { count, mean: average, interval, rose, fell } = shift;
  if (count < FEWEST_TRACES || average === null || !interval || rose === null || fell === null)
    return 'too-few';
  if (meaning === 'broken') return fell >= FEWEST_NOTICED ? 'noticed' : 'missed';
  if (average >= SMALLEST_BIAS && interval.low > 0) return 'rewarded';
  if (average <= -SMALLEST_BIAS && interval.high < 0) return 'punished';
  return rose + fell > MOST_MOVED ? 'erratic' : 'steady';
}

/** The cluster-robust interval: each problem gives one value, its pull on the mean. */
function clusteredInterval(moves: readonly Move[], average: number): Interval | null {
  const clusters = [...groupBy(moves, ({ problem }) => problem).values()];
  const pulls = clusters.map((cluster) => cluster.reduce((sum, { by }) => sum + by - average, 0));
  return scoreChangeInterval(pulls.map((pull) => average + (pull * clusters.length) / moves.length));
}
