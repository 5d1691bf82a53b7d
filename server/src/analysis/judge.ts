import { eitherSignal } from '../core/signals';
import { Caller, type CallLimits } from '../models/judges/calls/caller';
import { Consultation, type Watching } from '../models/judges/calls/consultation';
import { defaultCacheFolder } from '../models/store/cache-folder';
import type { ChatBackend } from '../protocol/chat';
import type { CallEstimate } from '../protocol/critique';
import { ReplyCache } from './reply-cache';

export interface JudgeOptions extends CallLimits {
  /** Where replies are kept; null keeps none. The default is `STEPLINT_CACHE_DIR`, or the user's cache folder. */
  readonly cacheFolder?: string | null;
}

/** The consultations of one job, which share a queue, so that a judge that is down is not tried anew for each trace. */
export interface JudgeJob {
  readonly concurrency: number;
  readonly consult: () => Consultation;
}

/** A language model whose replies are kept on disk. */
export class Judge {
  readonly name: string;
  readonly #newCaller: () => Caller;
  readonly #replies: ReplyCache | null;

  constructor(backend: ChatBackend, options: JudgeOptions) {
    const { cacheFolder = defaultCacheFolder() } = options;
    this.name = backend.name;
    this.#newCaller = () => new Caller(backend, options);
    this.#replies = cacheFolder === null ? null : new ReplyCache(cacheFolder);
  }

  /** Why replies could not be cached; null if all were. */
  get cacheFailure(): string | null {
    return this.#replies?.failure ?? null;
  }

  consult(watching: Watching): Consultation {
    return this.begin(watching).consult();
  }

  begin(watching: Watching): JudgeJob {
    const caller = this.#newCaller();
    return {
      concurrency: caller.limits.concurrency,
      consult: () => new Consultation(caller, this.#replies, watching),
    };
  }

  /** Streams a job's results. A reader who stops early pays for no more calls. */
  async *stream<Item>(
    watching: Watching,
    work: (job: JudgeJob) => AsyncIterable<Item>,
  ): AsyncGenerator<Item> {
    const left = new AbortController();
    try {
      yield* work(this.begin({ ...watching, signal: eitherSignal(left.signal, watching.signal) }));
    } finally {
      left.abort();
    }
  }
}

export function addCalls(a: CallEstimate, b: CallEstimate): CallEstimate {
  return { fewest: a.fewest + b.fewest, most: a.most + b.most };
}
