import assert from 'node:assert/strict';
import { shareChangeInterval } from '../../server/src/core/statistics/intervals';
import type { Case } from '../../server/src/features/prompts/cases';
import { experiment, type Finding } from '../../server/src/features/prompts/experiment';
import { split } from '../../server/src/features/prompts/split';
import { chance, CURE } from './support';

const SEEDS = Array.from({ length: 200 }, (_, seed) => seed);

/** Problems of uneven difficulty, a judge that is never short of ideas, and a cure that mends this share of the faults. */
function simulate(seed: number, count: number, cured: number, budget = 600): Promise<Finding> {
  const ids = Array.from({ length: count }, (_, index) => String(index));
  const ease = (id = '') => 0.1 + 0.8 * chance(seed, id);
  const cases = ids.map((id) => ({ id, hasFailed: chance(seed, id, 'old') > ease(id) }) as Case);
  let spent = 0;
  return experiment('', split(new Map(cases.map((each) => [each.id, [each]])), budget, seed), budget, {
    measure: async ({ problems, samples }, { name, prompts }) =>
      problems.flatMap((problem) =>
        SEEDS.slice(0, samples).flatMap((sample) =>
          prompts.map((prompt) => {
            const id = problem[0]?.id;
            const rate = ease(id) + (prompt.includes(CURE) ? cured * (1 - ease(id)) : 0);
            assert.ok(++spent <= budget);
            return { problem, prompt, isRight: chance(seed, id, name, sample, prompt) < rate };
          }),
        ),
      ),
    propose: async ({ index }) => {
      spent++;
      return [`Try a${index}.`, CURE, `Try b${index}.`].map((instruction) => ({
        instruction,
        replaces: null,
        reason: '',
      }));
    },
    spent: () => spent,
    isCancelled: () => false,
  });
}

describe('the experiment behind improve', () => {
  for (const [count, budget] of [
    [12, 30],
    [12, 600],
    [60, 300],
  ] as const) {
    it(`claims a gain in at most 5% of 200 runs where no prompt matters: ${count} problems, ${budget} calls`, async () => {
      const findings = await Promise.all(SEEDS.map((seed) => simulate(seed, count, 0, budget)));
      const tested = findings.filter(({ heldOut }) => heldOut.interval).length;
      const claimed = findings.filter(({ accepted }) => accepted).length;
      assert.ok(tested >= 30 && claimed <= 10, `${claimed} gains were claimed in ${tested} held-out tests.`);
    });
  }

  it('finds a cure for four faults in five, in at least 95% of runs on 60 problems', async () => {
    const findings = await Promise.all(SEEDS.slice(0, 100).map((seed) => simulate(seed, 60, 0.8)));
    const found = findings.filter(({ accepted, prompt }) => accepted && prompt.includes(CURE)).length;
    assert.ok(found >= 95, `${found} of 100`);
  });

  it('rests on an interval that shows a false gain under 5% of the time, however few the problems', () => {
    const choose = (all: number, some: number): number =>
      some === 0 ? 1 : (all / some) * choose(all - 1, some - 1);
    for (let count = 6; count <= 40; count++)
      for (const flips of [0.05, 0.15, 0.25]) {
        let rate = 0;
        for (let gains = 1; gains <= count; gains++)
          for (let losses = 0; gains + losses <= count; losses++) {
            const differences = Array.from({ length: count }, (_, at) =>
              at < gains ? 1 : at < gains + losses ? -1 : 0,
            );
            const ways = choose(count, gains) * choose(count - gains, losses);
            if (shareChangeInterval(differences)!.low > 0)
              rate += ways * flips ** (gains + losses) * (1 - 2 * flips) ** (count - gains - losses);
          }
        assert.ok(rate < 0.05, `${rate} with ${count} problems`);
      }
  });
});
