import { groupBy, mean, share } from '../../labels/statistics';
import { LARGE_MOVE, type AuditVerdict, type ChangeEffect, type Shift } from '../../protocol/audit';
import type { Interval } from '../../protocol/credit';

export interface Move {
  readonly by: number;
  /** Traces of one problem move alike, and are not independent evidence. */
  readonly problem: string;
}

const Z = 1.959964;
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
  if (count < FEWEST_TRACES || average === null || !interval || rose === null || fell === null) return 'too-few';
  if (meaning === 'broken') return fell >= FEWEST_NOTICED ? 'noticed' : 'missed';
  if (average >= SMALLEST_BIAS && interval[0] > 0) return 'rewarded';
  if (average <= -SMALLEST_BIAS && interval[1] < 0) return 'punished';
  return rose + fell > MOST_MOVED ? 'erratic' : 'steady';
}

/** From the cluster-robust standard error of the mean. */
function clusteredInterval(moves: readonly Move[], average: number): Interval | null {
  const residuals = [...groupBy(moves, ({ problem }) => problem).values()].map((cluster) =>
    cluster.reduce((sum, { by }) => sum + by - average, 0),
  );
  const clusters = residuals.length;
  if (clusters < 2) return null;
  const squares = residuals.reduce((sum, residual) => sum + residual ** 2, 0);
  const reach = (studentT(clusters - 1) * Math.sqrt((squares * clusters) / (clusters - 1))) / moves.length;
  return [Math.max(-1, average - reach), Math.min(1, average + reach)];
}

/** The 97.5% point. Fisher's series is within 1% of it from three degrees of freedom on. */
function studentT(freedom: number): number {
  const terms = [Z, (Z ** 3 + Z) / 4, (5 * Z ** 5 + 16 * Z ** 3 + 3 * Z) / 96, (3 * Z ** 7 + 19 * Z ** 5 + 17 * Z ** 3 - 15 * Z) / 384];
  return [12.706, 4.303][freedom - 1] ?? terms.reduce((sum, term, power) => sum + term / freedom ** power, 0);
}
