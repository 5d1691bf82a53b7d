import type { LeafAdvantage } from '../../protocol/credit';
import { groupBy } from '../../core/text/group-by';
import type { Run, Tree } from './tree';

/** A tree is one that the file holds, or else the loose samples that share their first step. */
export function leafAdvantages({ root, paths, rewards }: Tree): Map<Run, LeafAdvantage> {
  const advantages = new Map<Run, LeafAdvantage>();
  for (const leaves of groupBy(rewards, ([run]) => run.tree ?? paths.get(run)?.[0]).values()) {
    const right = leaves.reduce((sum, [, reward]) => sum + reward, 0);
    for (const [run, reward] of leaves) {
      const within = zScore(reward, right, leaves.length);
      const across = zScore(reward, root.right, root.count);
      const total = within + across;
      advantages.set(run, { within, withinCount: leaves.length, across, acrossCount: root.count, total });
    }
  }
  return advantages;
}

/** By the sample standard deviation. Where all agree, none has an advantage. */
function zScore(reward: number, right: number, count: number): number {
  if (right === 0 || right === count) return 0;
  return (reward - right / count) / Math.sqrt((right * (count - right)) / (count * (count - 1)));
}
