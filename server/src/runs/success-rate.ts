import type { Interval, SuccessRate } from '../protocol/credit';

/** For a 95% interval. */
const Z = 1.959964;

export function successRate(right: number, count: number): SuccessRate {
  if (count === 0) return { value: null, right, count, interval: null };
  return { value: right / count, right, count, interval: wilson(right, count) };
}

/** Newcombe's interval for the later rate less the earlier. Null unless both are known. */
export function changeInterval(before: SuccessRate, after: SuccessRate): Interval | null {
  if (before.value === null || after.value === null || !before.interval || !after.interval) return null;
  const change = after.value - before.value;
  return [
    change - Math.hypot(after.value - after.interval[0], before.interval[1] - before.value),
    change + Math.hypot(after.interval[1] - after.value, before.value - before.interval[0]),
  ];
}

/** Fisher's exact test: the chance that `worse` would get so few right if the runs were dealt at random. */
export function chanceOfSoFew(worse: SuccessRate, better: SuccessRate): number {
  const right = worse.right + better.right;
  let chance = 0;
  for (let got = Math.max(0, right - better.count); got <= worse.right; got++) {
    const ways = logChoose(worse.count, got) + logChoose(better.count, right - got);
    chance += Math.exp(ways - logChoose(worse.count + better.count, right));
  }
  return Math.min(1, chance);
}

function wilson(right: number, count: number): Interval {
  const centre = (right + Z ** 2 / 2) / (count + Z ** 2);
  const reach = (Z * Math.sqrt((right * (count - right)) / count + Z ** 2 / 4)) / (count + Z ** 2);
  return [right === 0 ? 0 : centre - reach, right === count ? 1 : centre + reach];
}

function logChoose(total: number, chosen: number): number {
  let sum = 0;
  for (let taken = 1; taken <= chosen; taken++) sum += Math.log((total - chosen + taken) / taken);
  return sum;
}
