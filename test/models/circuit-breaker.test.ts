import assert from 'node:assert/strict';
import { Engine, type Scorer } from '../../server/src/adapters/library/index';
import { withCircuitBreaker } from '../../server/src/models/catalog/with-circuit-breaker';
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
});
