import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import { ChatError, type ChatFault } from '../../protocol/chat';
import { reasonOf } from '../../core/errors';
import { CircuitBreaker } from '../circuit-breaker';
import { LONGEST_WAIT_MS, retry, type RetryOptions } from '../retry';

export type RetryWatcher = Pick<RetryOptions, 'signal' | 'onRetry'>;

export interface QueueLimits {
  /** How many calls may be under way at once. The default is 4. */
  readonly concurrency?: number;
  /** How long a call may stay silent. The default is two minutes, or ten for a judge that thinks. */
  readonly timeoutMs?: number;
  /** The wait before the first retry, doubled for the next. The default is half a second. */
  readonly retryDelayMs?: number;
}

/** How often a call is tried, and how many calls in a row may fail so before the server is left alone. */
const TOLERANCE: Readonly<Record<ChatFault, { attempts: number; inARow?: number }>> = {
  busy: { attempts: 3, inARow: 12 },
  timeout: { attempts: 2, inARow: 4 },
  unreachable: { attempts: 3, inARow: 1 },
  refused: { attempts: 1, inARow: 1 },
  rejected: { attempts: 1 },
  overlong: { attempts: 1 },
};

/** A limit per minute lets only a few of the waiting calls through each time. */
const ATTEMPTS_IF_TOLD_TO_WAIT = 6;

/** Calls to one server: a few at a time, each retried within bounds, and none once the server is clearly down. */
export class CallQueue {
  readonly limits: Required<QueueLimits>;
  readonly #queue: PQueue;
  readonly #breaker = new CircuitBreaker(Infinity);
  /** A server that asks one call to wait means them all. */
  #resumeAt = 0;

  constructor({ concurrency = 4, timeoutMs = 120_000, retryDelayMs = 500 }: QueueLimits) {
    this.#queue = new PQueue({ concurrency });
    this.limits = { concurrency, timeoutMs, retryDelayMs };
  }

  call<T>(call: () => Promise<T>, { signal, onRetry }: RetryWatcher): Promise<T> {
    const attemptsFor = (error: Error): number => {
      if (!(error instanceof ChatError) || this.#breaker.isOpen) return 1;
      return error.fault === 'busy' && error.retryAfterMs
        ? ATTEMPTS_IF_TOLD_TO_WAIT
        : TOLERANCE[error.fault].attempts;
    };
    const options = { attemptsFor, firstWaitMs: this.limits.retryDelayMs, signal, onRetry };
    return this.#queue.add(() =>
      retry(() => this.#attempt(call, signal), options).catch((error: unknown) => {
        const inARow = error instanceof ChatError && TOLERANCE[error.fault].inARow;
        if (inARow) this.#breaker.failed(error, inARow);
        throw error;
      }),
    );
  }

  async #attempt<T>(call: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    while (this.#resumeAt > Date.now()) await sleep(this.#resumeAt - Date.now(), null, { signal });
    this.#breaker.throwIfOpen();
    try {
      const reply = await call();
      this.#breaker.succeeded();
      return reply;
    } catch (thrown) {
      const error = thrown instanceof ChatError ? thrown : new ChatError('busy', reasonOf(thrown));
      const askedMs = error.retryAfterMs ?? 0;
      if (askedMs > LONGEST_WAIT_MS)
        throw new ChatError('refused', `${error.message} It asks to wait ${Math.ceil(askedMs / 1000)} s.`);
      this.#resumeAt = Math.max(this.#resumeAt, Date.now() + askedMs);
      throw error;
    }
  }
}
