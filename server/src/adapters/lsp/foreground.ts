import { setTimeout as sleep } from 'node:timers/promises';

/** Opening a record takes several requests in a row, so a short gap does not mean that the user is served. */
const GRACE_MS = 400;

/** Work that the user is waiting for. A long check gives way to it, or each of its many awaits would cost a batch. */
export class Foreground {
  #running = 0;
  #endedAt = 0;

  async run<T>(work: () => T | Promise<T>): Promise<T> {
    this.#running++;
    try {
      return await work();
    } finally {
      this.#running--;
      this.#endedAt = Date.now();
    }
  }

  async idle(): Promise<void> {
    while (this.#running > 0 || Date.now() - this.#endedAt < GRACE_MS) await sleep(GRACE_MS);
  }
}
