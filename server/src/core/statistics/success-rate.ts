import type { SuccessRate } from '../../protocol/credit';
import type { Interval } from '../../protocol/runs';
import { shareInterval } from './intervals';

export function successRate(right: number, count: number): SuccessRate {
  if (count === 0) return { value: null, right, count, interval: null };
  return { value: right / count, right, count, interval: shareInterval(right / count, count) };
}

/** Newcombe's interval for the later rate less the earlier. Null unless both are known. */
export function changeInterval(before: SuccessRate, after: SuccessRate): Interval | null {
  if (before.value === null || after.value === null || !before.interval || !after.interval) return null;
  const change = after.value - before.value;
  return {
    low: change - Math.hypot(after.value - after.interval.low, before.interval.high - before.value),
    high: change + Math.hypot(after.interval.high - after.value, before.value - before.interval.low),
  };
}

/** Fisher's exact test: the chance that `worse` would get so few right if the runs were dealt at random. */
export function chanceOfSoFew(worse: SuccessRate, better: SuccessRate): number {
  const right = worse.right + better.right;
  const logFactorials = [0];
  for (let count = 1; count <= worse.count + better.count; count++) {
    logFactorials.push((logFactorials.at(-1) ?? 0) + Math.log(count));
  }
  const logFactorial = (count: number): number => logFactorials[count] ?? NaN;
  const logChoose = (total: number, chosen: number): number =>
    logFactorial(total) - logFactorial(chosen) - logFactorial(total - chosen);
  let chance = 0;
  for (let got = Math.max(0, right - better.count); got <= worse.right; got++) {
    const ways = logChoose(worse.count, got) + logChoose(better.count, right - got);
    chance += Math.exp(ways - logChoose(worse.count + better.count, right));
  }
  return Math.min(1, chance);
}
