import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import {
  ChatError,
  type ChatBackend,
  type ChatFault,
  type ChatReply,
  type ChatRequest,
} from '../../protocol/chat';
import { reasonOf } from '../../runtime/reason';

export interface CallLimits {
  /** How many calls may be under way at once. The default is 4. */
  readonly concurrency?: number;
  /** How long a call may stay silent. The default is two minutes. */
  readonly timeoutMs?: number;
  /** The wait before the first retry, doubled for the next. The default is half a second. */
  readonly retryDelayMs?: number;
  /** The longest reply. The default is 4,096 tokens for one step, and from 8,192 for a whole trace. */
  readonly maxTokens?: number;
}

export interface CallWatcher {
  readonly signal: AbortSignal;
  /** Is told of each attempt, and gives the listener for its text. */
  readonly onAttempt: () => (piece: string) => void;
  readonly onRetry: (cause: string, waitMs: number) => void;
}

const DEFAULT_LIMITS = { concurrency: 4, timeoutMs: 120_000, retryDelayMs: 500 } as const;

/** How often a call is tried, and how many calls in a row may fail so before the judge is left alone. */
const PATIENCE: Readonly<Record<ChatFault, { attempts: number; inARow: number }>> = {
  busy: { attempts: 3, inARow: 12 },
  timeout: { attempts: 2, inARow: 4 },
  unreachable: { attempts: 3, inARow: 1 },
  refused: { attempts: 1, inARow: 1 },
  rejected: { attempts: 1, inARow: Infinity },
  overlong: { attempts: 1, inARow: Infinity },
};

const LONGEST_WAIT_MS = 60_000;
/** Ends a stream from a backend that ignores the token limit. */
const LONGEST_REPLY = 400_000;

/** The calls of one job: a few at a time, each retried within bounds, and none once the judge is clearly down. */
export class Caller {
  readonly backend: ChatBackend;
  readonly limits: CallLimits & Required<Omit<CallLimits, 'maxTokens'>>;
  readonly #queue: PQueue;
  #failuresInARow = 0;
  #halt: ChatError | null = null;
  /** A server that asks one call to wait means them all. */
  #resumeAt = 0;

  constructor(backend: ChatBackend, limits: CallLimits) {
    this.backend = backend;
    this.limits = {
      concurrency: limits.concurrency ?? DEFAULT_LIMITS.concurrency,
      timeoutMs: limits.timeoutMs ?? DEFAULT_LIMITS.timeoutMs,
      retryDelayMs: limits.retryDelayMs ?? DEFAULT_LIMITS.retryDelayMs,
      maxTokens: limits.maxTokens,
    };
    this.#queue = new PQueue({ concurrency: this.limits.concurrency });
  }

  call(request: ChatRequest, watcher: CallWatcher): Promise<ChatReply> {
    return this.#queue.add(() => this.#callWithRetries(request, watcher));
  }

  async #callWithRetries(request: ChatRequest, watcher: CallWatcher): Promise<ChatReply> {
    const { signal } = watcher;
    for (let attempt = 1; ; attempt++) {
      while (this.#resumeAt > Date.now()) await sleep(this.#resumeAt - Date.now(), null, { signal });
      signal.throwIfAborted();
      if (this.#halt) throw this.#halt;
      try {
        const reply = await this.#attempt(request, watcher);
        this.#failuresInARow = 0;
        return reply;
      } catch (thrown) {
        signal.throwIfAborted();
        const error = thrown instanceof ChatError ? thrown : new ChatError('busy', reasonOf(thrown));
        const waitMs = this.#waitAfter(error, attempt);
        watcher.onRetry(error.message, waitMs);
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
    if (attempt < attempts) return Math.max(askedFor, this.limits.retryDelayMs * 2 ** (attempt - 1));
    if (Number.isFinite(inARow) && ++this.#failuresInARow >= inARow) this.#halt = error;
    throw error;
  }

  /** Settles on time even if the backend ignores the signal. */
  async #attempt(request: ChatRequest, watcher: CallWatcher): Promise<ChatReply> {
    const { timeoutMs } = this.limits;
    const attempt = new AbortController();
    const stopped = new Promise<never>((_, reject) => {
      attempt.signal.addEventListener('abort', () => reject(attempt.signal.reason as Error));
    });
    const cancel = (): void => attempt.abort(watcher.signal.reason);
    const silence = new ChatError('timeout', `The judge timed out: nothing came for ${timeoutMs / 1000} s.`);
    const timer = setTimeout(() => attempt.abort(silence), timeoutMs);
    const tell = watcher.onAttempt();
    let length = 0;
    const onText = (piece: string): void => {
      if (attempt.signal.aborted) return;
      timer.refresh();
      length += piece.length;
      if (length > LONGEST_REPLY) attempt.abort(new ChatError('rejected', "The judge's reply does not end."));
      else tell(piece);
    };
    watcher.signal.addEventListener('abort', cancel);
    try {
      return await Promise.race([stopped, this.backend.chat(request, { signal: attempt.signal, onText })]);
    } finally {
      clearTimeout(timer);
      watcher.signal.removeEventListener('abort', cancel);
    }
  }
}
