import assert from 'node:assert/strict';
import { mock } from 'node:test';
import { Engine, type Scorer } from '../../server/src/adapters/library/index';
import { withCircuitBreaker } from '../../server/src/models/catalog/with-circuit-breaker';
import { REST_MS } from '../../server/src/models/circuit-breaker';
import { recordOf, SOUND_STEPS } from '../support/plums';

describe('a local model that keeps failing', () => {
  it('is not tried for every trace, each of which still gets the reason', async () => {
    let tries = 0;
    const broken: Scorer = { id: 'broken', score: () => Promise.reject(new Error(`No memory, ${++tries}.`)) };
    const text = Array.from({ length: 20 }, (_, index) => recordOf(`t${index}`, SOUND_STEPS)).join('\n');
    const { traces } = await new Engine({ model: withCircuitBreaker(broken) }).checkText(text, {
      name: 'run.jsonl',
    });
    assert.deepEqual([tries, traces.at(-1)!.steps[0]!.note], [4, 'The scorer failed: No memory, 4.']);
  });

  it('gets one try after each rest, and is forgiven once that works', async () => {
    let [tries, works] = [0, false];
    const scorer = withCircuitBreaker({
      id: 'flaky',
      score: () => (++tries && works ? Promise.resolve([]) : Promise.reject(new Error('No memory.'))),
    });
    const triesOfSix = async () => {
      tries = 0;
      await Promise.allSettled(Array.from({ length: 6 }, () => scorer.score([])));
      mock.timers.tick(REST_MS);
      return tries;
    };
    mock.timers.enable({ apis: ['Date'] });
    try {
      assert.deepEqual([await triesOfSix(), await triesOfSix()], [4, 1]);
      works = true;
      assert.equal(await triesOfSix(), 6);
      works = false;
      assert.equal(await triesOfSix(), 4);
    } finally {
      mock.timers.reset();
    }
  });
});
