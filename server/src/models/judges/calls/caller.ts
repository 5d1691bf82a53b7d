import { ChatError, type ChatBackend, type ChatReply, type ChatRequest } from '../../../protocol/chat';
import { eitherSignal, unlessAborted } from '../../../core/signals';
import { CallQueue, type QueueLimits, type RetryWatcher } from '../../chat/call-queue';

export interface CallLimits extends QueueLimits {
  /** The longest reply. The default is 4,096 tokens for one step, and from 8,192 for a whole trace. */
  readonly maxTokens?: number;
}

export interface CallWatcher extends RetryWatcher {
  /** Is told of each attempt, and gives the listener for its text. */
  readonly onAttempt: () => (piece: string) => void;
}

/** Ends a stream from a backend that ignores the token limit. */
const LONGEST_REPLY = 400_000;

/** The calls of one job: a few at a time, each retried within bounds, and none once the judge is clearly down. */
export class Caller {
  readonly backend: ChatBackend;
  readonly limits: CallLimits & Required<QueueLimits>;
  readonly #queue: CallQueue;
  /** Undefined until the job has asked for it. */
  askedRevision: Promise<string | null> | undefined;

  constructor(backend: ChatBackend, limits: CallLimits) {
    this.backend = backend;
    this.#queue = new CallQueue(limits);
    this.limits = { ...this.#queue.limits, maxTokens: limits.maxTokens };
  }

  /** Of the model's weights, asked once for the job. A server that does not answer has none. */
  revision(signal: AbortSignal): Promise<string | null> {
    return (this.askedRevision ??= Promise.resolve(this.backend.revision?.(signal) ?? null).catch(
      () => null,
    ));
  }

  call(request: ChatRequest, watcher: CallWatcher): Promise<ChatReply> {
    return this.#queue.call(() => this.#attempt(request, watcher), watcher);
  }

  /** Settles on time even if the backend ignores the signal. */
  async #attempt(request: ChatRequest, watcher: CallWatcher): Promise<ChatReply> {
    const { timeoutMs } = this.limits;
    const attempt = new AbortController();
    const signal = eitherSignal(attempt.signal, watcher.signal);
    const silence = new ChatError('timeout', `The judge timed out: nothing came for ${timeoutMs / 1000} s.`);
    const timer = setTimeout(() => attempt.abort(silence), timeoutMs);
    const tell = watcher.onAttempt();
    let length = 0;
    const onText = (piece: string): void => {
      if (signal.aborted) return;
      timer.refresh();
      length += piece.length;
      if (length > LONGEST_REPLY) attempt.abort(new ChatError('rejected', "The judge's reply does not end."));
      else tell(piece);
    };
    try {
      return await unlessAborted(this.backend.chat(request, { signal, onText }), signal);
    } finally {
      clearTimeout(timer);
    }
  }
}
