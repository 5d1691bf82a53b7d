import assert from 'node:assert/strict';
import { setImmediate } from 'node:timers/promises';
import { Foreground } from '../../server/src/adapters/lsp/foreground';

describe('foreground work', () => {
  it('holds a long check back until it has ended, even by failing', async () => {
    const foreground = new Foreground();
    const events: string[] = [];
    const request = foreground.run(async () => {
      await setImmediate();
      events.push('request');
      throw new Error('refused');
    });
    await Promise.all([
      assert.rejects(request, /refused/),
      foreground.idle().then(() => events.push('check')),
    ]);
    assert.deepEqual(events, ['request', 'check']);
  });
});
