import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import { ChatError, type ChatFault } from '../../protocol/chat';
import { reasonOf } from '../../core/errors';

export interface RetryWatcher {
  readonly signal?: AbortSignal;
  readonly onRetry?: (cause: string, waitMs: number) => void;
}

export const DEFAULT_LIMITS = { concurrency: 4, timeoutMs: 120_000, retryDelayMs: 500 } as const;

/** How often a call is tried, and how many calls in a row may fail so before the server is left alone. */
const PATIENCE: Readonly<Record<ChatFault, { attempts: number; inARow: number }>> = {
  busy: { attempts: 3, inARow: 12 },
  timeout: { attempts: 2, inARow: 4 },
  unreachable: { attempts: 3, inARow: 1 },
  refused: { attempts: 1, inARow: 1 },
  rejected: { attempts: 1, inARow: Infinity },
  overlong: { attempts: 1, inARow: Infinity },
};

const LONGEST_WAIT_MS = 60_000;

/** Calls to one server: a few at a time, each retried within bounds, and none once the server is clearly down. */
export class CallQueue {
  readonly #queue: PQueue;
  readonly #retryDelayMs: number;
  #failuresInARow = 0;
  #halt: ChatError | null = null;
  /** A server that asks one call to wait means them all. */
  #resumeAt = 0;

  constructor({
    concurrency,
    retryDelayMs,
  }: {
    readonly concurrency: number;
    readonly retryDelayMs: number;
  }) {
    this.#queue = new PQueue({ concurrency });
    this.#retryDelayMs = retryDelayMs;
  }

  call<T>(attempt: () => Promise<T>, watcher: RetryWatcher): Promise<T> {
    return this.#queue.add(() => this.#callWithRetries(attempt, watcher));
  }

  async #callWithRetries<T>(call: () => Promise<T>, { signal, onRetry }: RetryWatcher): Promise<T> {
    for (let attempt = 1; ; attempt++) {
      while (this.#resumeAt > Date.now()) await sleep(this.#resumeAt - Date.now(), null, { signal });
      signal?.throwIfAborted();
      if (this.#halt) throw this.#halt;
      try {
        const reply = await call();
        this.#failuresInARow = 0;
        return reply;
      } catch (thrown) {
        signal?.throwIfAborted();
        const error = thrown instanceof ChatError ? thrown : new ChatError('busy', reasonOf(thrown));
        const waitMs = this.#waitAfter(error, attempt);
        onRetry?.(error.message, waitMs);
        await sleep(waitMs, null, { signal });
      }
    }
  }

  /** Throws if there is to be no further attempt. */
  #waitAfter(error: ChatError, attempt: number): number {
    const { attempts, inARow } = PATIENCE[error.fault];
    const askedFor = error.retryAfterMs ?? 0;
    if (askedFor > LONGEST_WAIT_MS) {
      this.#halt = new ChatError(
        'refused',
        `${error.message} It asks to wait ${Math.ceil(askedFor / 1000)} s.`,
      );
      throw this.#halt;
    }
    this.#resumeAt = Math.max(this.#resumeAt, Date.now() + askedFor);
    if (attempt < attempts) return Math.max(askedFor, this.#retryDelayMs * 2 ** (attempt - 1));
    if (Number.isFinite(inARow) && ++this.#failuresInARow >= inARow) this.#halt = error;
    throw error;
  }
}
