import type { Interval } from '../../protocol/runs';

/** Counts that add up over problems, by name. */
export type Tally = ReadonlyMap<string, number>;

const Z = 1.959964;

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
  const middle = without.reduce((sum, value) => sum + value, 0) / without.length;
  const spread = without.reduce((sum, value) => sum + (value - middle) ** 2, 0);
  const reach = Z * Math.sqrt((spread * (without.length - 1)) / without.length);
  return { low: whole - reach, high: whole + reach };
}

export function tallyOf(counts: Iterable<readonly [name: string, count: number]>): Tally {
  const tally = new Map<string, number>();
  for (const [name, count] of counts) tally.set(name, (tally.get(name) ?? 0) + count);
  return tally;
}
