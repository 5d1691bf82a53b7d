import path from 'node:path';
import { z } from 'zod';
import { eitherSignal } from '../core/signals';
import { plainText, stepHashesOf } from '../core/trace/identity';
import { Caller, type CallLimits } from '../models/judges/calls/caller';
import { Consultation, type ReplyStore, type Watching } from '../models/judges/calls/consultation';
import type { Budget } from '../models/judges/calls/context-size';
import { defaultCacheFolder } from '../models/store/cache-folder';
import type { ChatBackend } from '../protocol/chat';
import { METHODS, type CallEstimate, type MethodName } from '../protocol/critique';
import type { TraceReport } from '../protocol/report';
import { DiskCache } from './disk-cache';
import { KindNames } from './kind-names';

export interface JudgeOptions extends CallLimits {
  /** Where replies are kept; null keeps none. The default is `STEPLINT_CACHE_DIR`, or the user's cache folder. */
  readonly cacheFolder?: string | null;
}

/** The consultations of one job, which share a queue, so that a judge that is down is not tried anew for each trace. */
export interface JudgeJob {
  readonly concurrency: number;
  readonly consult: () => Consultation;
  /** Notes that the cache now holds replies on a trace. */
  readonly remember: (trace: KnownAs, used: Used) => Promise<void>;
  readonly lastUsedOn: (trace: KnownAs) => Promise<Used | null>;
}

/** What the prompts of a critique depend on, besides the trace. */
interface Used {
  readonly method: MethodName;
  readonly budget?: Budget;
}

/** A trace's report or its summary. */
export type KnownAs = Pick<TraceReport, 'problem'> &
  ({ readonly steps: readonly { readonly text: string }[] } | { readonly stepHashes: readonly number[] });

const VERSION = 2;
/** Where a server does not say which weights it serves, they may change unseen. */
const UNPINNED_LIFE_MS = 7 * 24 * 3_600_000;

const chance = z.object({ token: z.string(), logprob: z.number() });

const replySchema = z.object({
  version: z.literal(VERSION),
  revision: z.string().nullable(),
  text: z.string(),
  thinking: z.string().optional(),
  calls: z.array(z.object({ name: z.string(), arguments: z.string() })).optional(),
  isCutOff: z.boolean().optional(),
  tokens: z.array(chance.extend({ rivals: z.array(chance) })).optional(),
});

const usedSchema = z.object({
  method: z.enum(Object.keys(METHODS) as MethodName[]),
  budget: z.object({ room: z.number(), maxTokens: z.number().optional() }).optional(),
});

const contextSchema = z.object({ tokens: z.number() });

type Replies = DiskCache<z.infer<typeof replySchema>>;

/** A language model whose replies are kept on disk. */
export class Judge {
  readonly name: string;
  readonly takesTools: boolean;
  readonly kinds: KindNames;
  readonly #newCaller: () => Caller;
  readonly #id: string;
  readonly #replies: Replies | null;
  /** By trace, so that a large run finds its few critiques without building a prompt for every step. */
  readonly #methods: DiskCache<Used> | null;
  readonly #contexts: DiskCache<z.infer<typeof contextSchema>> | null;

  constructor(backend: ChatBackend, options: JudgeOptions) {
    const { cacheFolder = defaultCacheFolder() } = options;
    this.name = backend.name;
    this.takesTools = backend.takesTools === true;
    this.#newCaller = () => new Caller(backend, options);
    this.#id = backend.id;
    const folder = cacheFolder === null ? null : path.resolve(cacheFolder, 'replies');
    this.kinds = new KindNames(folder, backend.id);
    this.#replies = folder === null ? null : new DiskCache(folder, replySchema);
    this.#methods = folder === null ? null : new DiskCache(folder, usedSchema);
    this.#contexts = folder === null ? null : new DiskCache(folder, contextSchema);
  }

  /** Why replies could not be cached; null if all were. */
  get cacheFailure(): string | null {
    const cause = this.#replies?.failure;
    return cause ? `Replies could not be cached, so another run will ask again: ${cause}` : null;
  }

  /** That of the trace's latest critique; null if it has had none. */
  async methodUsedOn(trace: KnownAs): Promise<MethodName | null> {
    return (await this.#methods?.get(this.#keyOf(trace)))?.method ?? null;
  }

  consult(watching: Watching): Consultation {
    return this.begin(watching).consult();
  }

  begin(watching: Watching): JudgeJob {
    const caller = this.#newCaller();
    const store = this.#replies && { ...replyStore(this.#replies), contextTokens: this.#contextKeeper() };
    return {
      concurrency: caller.limits.concurrency,
      consult: () => new Consultation(caller, store, watching),
      remember: async (trace, used) => this.#methods?.put(this.#keyOf(trace), used),
      lastUsedOn: async (trace) => (await this.#methods?.get(this.#keyOf(trace))) ?? null,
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

  /** A job goes to the disk once for each size that it is told. */
  #contextKeeper(): ReplyStore['contextTokens'] {
    const key = JSON.stringify([this.#id, 'context']);
    const known = new Map<number | null, Promise<number | null>>();
    const keep = async (tokens: number | null): Promise<number | null> => {
      if (tokens !== null) await this.#contexts?.put(key, { tokens });
      return tokens ?? (await this.#contexts?.get(key))?.tokens ?? null;
    };
    return (told) => {
      const size = known.get(told) ?? keep(told);
      known.set(told, size);
      return size;
    };
  }

  #keyOf(trace: KnownAs): string {
    const steps = 'steps' in trace ? stepHashesOf(trace) : trace.stepHashes;
    return JSON.stringify([this.#id, 'method', plainText(trace.problem ?? ''), steps]);
  }
}

export function addCalls(a: CallEstimate, b: CallEstimate): CallEstimate {
  return { fewest: a.fewest + b.fewest, most: a.most + b.most };
}

function replyStore(replies: Replies): Omit<ReplyStore, 'contextTokens'> {
  return {
    async get(key, revision) {
      const entry = await replies.get(key, revision === null ? UNPINNED_LIFE_MS : Infinity);
      return revision === null || entry?.revision === revision ? entry : null;
    },
    put: (key, revision, { text, thinking, calls, isCutOff, tokens }) =>
      replies.put(key, { version: VERSION, revision, text, thinking, calls, isCutOff, tokens }),
    delete: (key) => replies.delete(key),
  };
}
