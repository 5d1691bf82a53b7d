import type { Interval } from '../../protocol/runs';
import { mean, sum } from './statistics';

const Z = 1.959964;
/** Student's 97.5% points for 1 to 5 degrees of freedom, where the series below is too rough. */
const FIRST_T_POINTS = [12.706205, 4.302653, 3.182446, 2.776445, 2.570582];

/** Counts that add up over problems, by name. */
export type Tally = ReadonlyMap<string, number>;

/** Wilson's interval for a share of so many trials. */
export function shareInterval(share: number, count: number): Interval {
  const pull = Z ** 2 / count;
  const middle = (share + pull / 2) / (1 + pull);
  const reach = (Z * Math.sqrt((share * (1 - share) + pull / 4) / count)) / (1 + pull);
  return { low: Math.max(0, middle - reach), high: Math.min(1, middle + reach) };
}

/** Student's interval for a mean, such as that of paired differences. Null for fewer than two values. */
export function meanInterval(values: readonly number[]): Interval | null {
  if (values.length < 2) return null;
  const { middle, variance } = momentsOf(values);
  const reach = tPoint(values.length - 1) * Math.sqrt(variance / (values.length - 1));
  return { low: middle - reach, high: middle + reach };
}

/** The same for changes in a score, which cannot lie outside −1 to 1. */
export function scoreChangeInterval(differences: readonly number[]): Interval | null {
  const interval = meanInterval(differences);
  return interval && { low: Math.max(-1, interval.low), high: Math.min(1, interval.high) };
}

/**
 * Bonett and Price's interval for the mean of paired differences between shares. It adds one gain and one loss, so
 * that ten unchanged problems do not prove that nothing changed. Null for fewer than two differences.
 */
export function shareChangeInterval(differences: readonly number[]): Interval | null {
  if (differences.length < 2) return null;
  const { middle, variance } = momentsOf([...differences, 1, -1]);
  const reach = Z * Math.sqrt(variance / (differences.length + 2));
  return { low: Math.max(-1, middle - reach), high: Math.min(1, middle + reach) };
}

/**
 * A 95% interval for a statistic of the tallies' total, from leaving out each in turn. Give one tally a problem:
 * its samples are alike, and would otherwise make the interval too narrow.
 */
export function jackknife(
  tallies: readonly Tally[],
  statistic: (count: (name: string) => number) => number,
): Interval {
  const total = tallyOf(tallies.flatMap((tally) => [...tally]));
  const whole = statistic((name) => total.get(name) ?? 0);
  const without = tallies.map((own) => statistic((name) => (total.get(name) ?? 0) - (own.get(name) ?? 0)));
  return leaveOneOutInterval(whole, without);
}

/** Around a statistic of the whole, from its values without each part in turn. */
export function leaveOneOutInterval(whole: number, without: readonly number[]): Interval {
  const middle = mean(without) ?? NaN;
  const spread = sum(without.map((value) => (value - middle) ** 2));
  const reach = Z * Math.sqrt((spread * (without.length - 1)) / without.length);
  return { low: whole - reach, high: whole + reach };
}

export function tallyOf(counts: Iterable<readonly [name: string, count: number]>): Tally {
  const tally = new Map<string, number>();
  for (const [name, count] of counts) tally.set(name, (tally.get(name) ?? 0) + count);
  return tally;
}

function momentsOf(values: readonly number[]): { middle: number; variance: number } {
  const middle = mean(values) ?? 0;
  return { middle, variance: mean(values.map((value) => (value - middle) ** 2)) ?? 0 };
}

/** Cornish and Fisher's series. */
function tPoint(freedom: number): number {
  return (
    FIRST_T_POINTS[freedom - 1] ??
    Z + 2.372272 / freedom + 2.8225 / freedom ** 2 + 2.55585 / freedom ** 3 + 1.58953 / freedom ** 4
  );
}
