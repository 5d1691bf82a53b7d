import type { PreferencePair } from '../../protocol/credit';
import { branchesOf, firstTaker, type Branch } from './tree';

/** At each fork, the best next step against each worse one. Pairing all with all would let wide forks drown the rest. */
export function* siblingPairs(root: Branch, fewestRuns: number): Generator<PreferencePair> {
  for (const { children } of branchesOf(root)) {
    const [best, ...others] = children
      .filter(({ count }) => count >= Math.max(1, fewestRuns))
      .sort((a, b) => valueOf(b) - valueOf(a) || b.count - a.count);
    if (!best || others.length === 0) continue;
    const chosen = firstTaker(best);
    const before = chosen.run.steps.slice(0, best.step).flatMap(({ seen, text }) => [seen, text]);
    const prompt = `${[...chosen.run.prompt, ...before, chosen.seen].filter(Boolean).join('\n\n')}\n\n`;
    for (const worse of others) {
      const rejected = firstTaker(worse);
      // Steps that answer different tool results have no prompt in common.
      if (valueOf(worse) === valueOf(best) || rejected.seen !== chosen.seen) continue;
      yield {
        prompt,
        chosen: chosen.text,
        rejected: rejected.text,
        step: best.step,
        chosenId: chosen.run.place.id,
        chosenValue: valueOf(best),
        chosenCount: best.count,
        rejectedId: rejected.run.place.id,
        rejectedValue: valueOf(worse),
        rejectedCount: worse.count,
      };
    }
  }
}

function valueOf({ right, count }: Branch): number {
  return right / count;
}
