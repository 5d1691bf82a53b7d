import assert from 'node:assert/strict';
import { setImmediate } from 'node:timers/promises';
import { Analysis } from '../../server/src/analysis/analysis';

describe('the scheduler', () => {
  it('holds a long check back until urgent work has ended, even by failing', async () => {
    const { scheduler } = new Analysis();
    const events: string[] = [];
    const request = scheduler.urgently(async () => {
      await setImmediate();
      events.push('request');
      throw new Error('refused');
    });
    await Promise.all([
      assert.rejects(request, /refused/),
      scheduler.giveWay().then(() => events.push('check')),
    ]);
    assert.deepEqual(events, ['request', 'check']);
  });
});
