import {
  ChatError,
  type ChatBackend,
  type ChatReply,
  type ChatRequest,
  type ModelFacts,
} from '../../../protocol/chat';
import { eitherSignal, unlessAborted } from '../../../core/signals';
import { CallQueue, type QueueLimits, type RetryWatcher } from '../../chat/call-queue';
import { splitThinking } from '../replies/thinking';

export interface CallLimits extends QueueLimits {
  /** The longest reply. The default is 4,096 tokens for one step, from 8,192 for a whole trace, and 32,768 with thinking. */
  readonly maxTokens?: number;
}

export interface CallWatcher extends RetryWatcher {
  /** Is told of each attempt, and gives the listener for its text. */
  readonly onAttempt: () => (piece: string) => void;
}

/** Ends a stream from a backend that ignores the token limit. */
const LONGEST_REPLY = 400_000;
const THINKING_TIMEOUT_MS = 600_000;
/** Signs of life without any text keep a call going for this many time-outs. */
const PATIENCE = 15;
const LONGEST_TIMER_MS = 2 ** 31 - 1;
/** Few servers say whether a model thinks, and some hide the thinking. Any other shows it in its first reply. */
const THINKING_NAME =
  /think|reason|qwq|qwen-?3(?!.*(?:instruct|coder))|smollm3|magistral|gpt-(?:oss|[5-9])|gemini-(?:2\.5|[3-9])|\b(?:r1|o[134])\b/i;

/** The calls of one job: a few at a time, each retried within bounds, and none once the judge is clearly down. */
export class Caller {
  readonly backend: ChatBackend;
  readonly limits: CallLimits & { readonly concurrency: number };
  readonly #queue: CallQueue;
  /** The timers of the calls that have had no text yet. A server that is writing may have them in its queue. */
  readonly #waiting = new Set<NodeJS.Timeout>();
  #thinks: boolean;
  /** Undefined until the job has asked for them. */
  askedFacts: Promise<ModelFacts> | undefined;

  constructor(backend: ChatBackend, limits: CallLimits) {
    this.backend = backend;
    this.#queue = new CallQueue(limits);
    this.limits = { ...limits, concurrency: this.#queue.limits.concurrency };
    this.#thinks = THINKING_NAME.test(backend.name);
  }

  /** As far as is known yet. */
  get thinks(): boolean {
    return this.#thinks;
  }

  /** Asked once for the job. A server that does not answer has none. */
  facts(signal: AbortSignal): Promise<ModelFacts> {
    return (this.askedFacts ??= this.#describe(signal).catch(() => ({})));
  }

  async call(request: ChatRequest, watcher: CallWatcher): Promise<ChatReply> {
    const reply = await this.#queue.call(() => this.#attempt(request, watcher), watcher);
    // Where the thinking is hidden, it shows only when it uses up the tokens.
    this.#thinks ||=
      splitThinking(reply).thinking !== '' || (reply.isCutOff === true && reply.text === '' && !reply.calls);
    return reply;
  }

  async #describe(signal: AbortSignal): Promise<ModelFacts> {
    const facts = {
      revision: await this.backend.revision?.(signal),
      ...(await this.backend.describe?.(signal)),
    };
    this.#thinks ||= facts.thinks === true;
    return facts;
  }

  /** Settles on time even if the backend ignores the signal. */
  async #attempt(request: ChatRequest, watcher: CallWatcher): Promise<ChatReply> {
    const { timeoutMs = this.#thinks ? THINKING_TIMEOUT_MS : this.#queue.limits.timeoutMs } = this.limits;
    const tell = watcher.onAttempt();
    const attempt = new AbortController();
    const signal = eitherSignal(attempt.signal, watcher.signal);
    const timerFor = (what: string, ms: number): NodeJS.Timeout => {
      const error = new ChatError('timeout', `The model timed out: ${what} came for ${ms / 1000} s.`);
      return setTimeout(() => attempt.abort(error), Math.min(ms, LONGEST_TIMER_MS));
    };
    const [silence, patience] = [timerFor('nothing', timeoutMs), timerFor('no text', PATIENCE * timeoutMs)];
    this.#waiting.add(silence);
    let length = 0;
    const onText = (piece: string): void => {
      if (signal.aborted) return;
      silence.refresh();
      if (piece === '') return;
      this.#waiting.delete(silence);
      for (const timer of [patience, ...this.#waiting]) timer.refresh();
      length += piece.length;
      if (length > LONGEST_REPLY) attempt.abort(new ChatError('rejected', "The model's reply does not end."));
      else tell(piece);
    };
    try {
      return await unlessAborted(this.backend.chat(request, { signal, onText }), signal);
    } finally {
      this.#waiting.delete(silence);
      for (const timer of [silence, patience]) clearTimeout(timer);
    }
  }
}
