import { setTimeout as sleep } from 'node:timers/promises';
import pRetry from 'p-retry';

export interface RetryOptions {
  /** How many attempts in all an error is worth. */
  readonly attemptsFor: (error: Error) => number;
  readonly firstWaitMs: number;
  /** By how much each wait is longer than the last. The default is 2. */
  readonly factor?: number;
  readonly signal?: AbortSignal;
  readonly onRetry?: (cause: string, waitMs: number) => void;
}

/** A server that asks for a longer wait is not tried again. */
export const LONGEST_WAIT_MS = 60_000;

/** Repeats a failed attempt, no sooner than its error's `retryAfterMs` asks. An abort outranks any outcome. */
export function retry<T>(attempt: () => Promise<T>, options: RetryOptions): Promise<T> {
  const { attemptsFor, firstWaitMs, factor = 2, signal, onRetry } = options;
  return pRetry(attempt, {
    retries: Infinity,
    minTimeout: firstWaitMs,
    factor,
    signal,
    async shouldRetry({ error, attemptNumber, retriesConsumed }) {
      const askedMs = (error as { retryAfterMs?: number | null }).retryAfterMs ?? 0;
      if (attemptNumber >= attemptsFor(error) || askedMs > LONGEST_WAIT_MS) return false;
      signal?.throwIfAborted();
      const backOffMs = firstWaitMs * factor ** retriesConsumed;
      onRetry?.(error.message, Math.max(askedMs, backOffMs));
      // The library waits out its back-off after this.
      if (askedMs > backOffMs) await sleep(askedMs - backOffMs, null, { signal });
      return true;
    },
  }).finally(() => signal?.throwIfAborted());
}

/** The `Retry-After` header holds seconds or a date. */
export function retryAfterMs(headers: Pick<Headers, 'get'>): number | null {
  const value = headers.get('retry-after');
  if (!value) return null;
  const wait = Number.isNaN(Number(value)) ? Date.parse(value) - Date.now() : 1000 * Number(value);
  return Number.isNaN(wait) ? null : Math.max(0, wait);
}
