import assert from 'node:assert/strict';
import { LONGEST_WAIT_MS, retry, type RetryOptions } from '../../server/src/models/retry';

describe('retrying', () => {
  /** The waits that are announced while an attempt keeps failing with the error. */
  async function waitsAfter(error: Error, options: Partial<RetryOptions> = {}) {
    const waits: number[] = [];
    const onRetry = (_: string, waitMs: number) => void waits.push(waitMs);
    const all = { attemptsFor: () => 4, firstWaitMs: 1, onRetry, ...options };
    await assert.rejects(
      retry(() => Promise.reject(error), all),
      (thrown) => thrown === error,
    );
    return waits;
  }
  const askingFor = (retryAfterMs: number) => Object.assign(new Error('Busy.'), { retryAfterMs });

  it('doubles the wait, or keeps it, until the attempts are spent', async () => {
    assert.deepEqual(await waitsAfter(new Error('No.')), [1, 2, 4]);
    assert.deepEqual(await waitsAfter(new Error('No.'), { factor: 1 }), [1, 1, 1]);
  });

  it('waits as long as the error asks, unless that is too long', async () => {
    assert.deepEqual(await waitsAfter(askingFor(3)), [3, 3, 4]);
    assert.deepEqual(await waitsAfter(askingFor(LONGEST_WAIT_MS + 1)), []);
  });

  it("rejects with the signal's own reason when cancelled, in an attempt or in a wait", async () => {
    for (const during of ['attempt', 'wait']) {
      const cancel = new AbortController();
      const cancelIn = (phase: string) => phase === during && cancel.abort('enough');
      const attempt = async () => {
        cancelIn('attempt');
        throw askingFor(LONGEST_WAIT_MS);
      };
      const onRetry = () => void setImmediate(cancelIn, 'wait');
      await assert.rejects(
        retry(attempt, { attemptsFor: () => 2, firstWaitMs: 1, signal: cancel.signal, onRetry }),
        (reason) => reason === 'enough',
      );
    }
  });
});
