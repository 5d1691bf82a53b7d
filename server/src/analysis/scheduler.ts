import { setTimeout as sleep } from 'node:timers/promises';
import type { Scorer } from '../core/verdict/scorer';
import type { SourceRecord } from '../formats/record';
import type { ModelRunner } from '../models/onnx/model-runner';
import { inBatches } from './batches';
import type { Job } from './job';
import { runTask, type ItemsOf, type Task } from './tasks';
import { WorkerPool } from './threads/worker-pool';

/** What is known of a record without any work, and what to do with its result if nothing is. */
export type Lookup<Result> = (record: SourceRecord) => { known?: Result; keep?: (result: Result) => void };

interface Batch<Result> {
  readonly lookups: readonly ReturnType<Lookup<Result>>[];
  readonly unknown: readonly SourceRecord[];
  /** From a thread. Null if that has failed. */
  results?: Promise<Result[] | null>;
}

/** Opening a record takes several requests in a row, so a short gap does not mean that the user is served. */
const GRACE_MS = 400;
/** Threads take longer to start than a source of this many batches takes to check. */
const BATCHES_BEFORE_THREADS = 6;
/** A scorer that threads cannot share may take seconds for a trace, and a page is waiting for its scores. */
const RECORDS_WITHOUT_THREADS = 4;

/**
 * Decides when and where work runs. What the user waits for comes first, then a long document, which gives way to it.
 * A run goes to threads, and ends between two batches when its job's signal aborts.
 */
export class Scheduler {
  readonly #pool: WorkerPool;
  readonly #sharedScorer: Scorer;
  #urgent = 0;
  #servedAt = 0;

  /** Threads have only the built-in scorer. Any other is slower than the checks, and must not be loaded once a thread. */
  constructor(runner: ModelRunner, builtin: Scorer) {
    this.#pool = new WorkerPool(runner);
    this.#sharedScorer = builtin;
  }

  async urgently<T>(work: () => T | Promise<T>): Promise<T> {
    this.#urgent++;
    try {
      return await work();
    } finally {
      this.#urgent--;
      this.#servedAt = Date.now();
    }
  }

  /** For long work on this thread. Without it, each of an urgent request's many awaits would cost a batch. */
  async giveWay(): Promise<void> {
    while (this.#urgent > 0 || Date.now() - this.#servedAt < GRACE_MS) await sleep(GRACE_MS);
  }

  /** The result for each record, in their order, with only a few batches in memory. */
  async *run<T extends Task>(
    task: T,
    records: AsyncIterable<SourceRecord>,
    job: Job,
    lookUp: Lookup<ItemsOf<T>> = () => ({}),
  ): AsyncGenerator<ItemsOf<T>> {
    const { inBackground = false } = job;
    const mayShare = job.scorer === this.#sharedScorer && (inBackground || this.#pool.size > 1);
    const waiting: Batch<ItemsOf<T>>[] = [];
    async function* finishAllBut(count: number): AsyncGenerator<ItemsOf<T>> {
      for (const { lookups, unknown, results } of waiting.splice(0, waiting.length - count)) {
        const fresh = (await results) ?? (await runTask(task, unknown, job));
        for (const { known, keep } of lookups) {
          const result = known ?? fresh.shift() ?? [];
          if (!known) keep?.(result);
          yield result;
        }
      }
    }
    let count = 0;
    const most = inBackground && !mayShare ? RECORDS_WITHOUT_THREADS : undefined;
    for await (const batch of inBatches(records, job, most)) {
      const lookups = batch.map(lookUp);
      const unknown = batch.filter((_, index) => !lookups[index]?.known);
      waiting.push({ lookups, unknown });
      if (unknown.length > 0) count++;
      if (!mayShare || (count <= 1 && !inBackground)) yield* finishAllBut(0);
      // Until then batches only wait: if the source proves long, warming this thread up too would be wasted.
      else if (inBackground || count > BATCHES_BEFORE_THREADS) {
        for (const each of waiting)
          if (each.unknown.length > 0)
            each.results ??= this.#pool.run(task, each.unknown, job).catch(() => null);
        // Two each, so that a thread has work while it waits for the model.
        yield* finishAllBut(2 * this.#pool.size);
      }
    }
    yield* finishAllBut(0);
  }

  stop(): void {
    this.#pool.stop();
  }
}

/** Starts the work on each item, with no more than `atOnce` under way, and gives the results in the items' order. */
export async function* inOrder<Item, Result>(
  items: AsyncIterable<Item>,
  atOnce: number,
  work: (item: Item) => Promise<Result>,
): AsyncGenerator<Result> {
  const underWay: Promise<Result>[] = [];
  for await (const item of items) {
    underWay.push(work(item));
    yield* underWay.splice(0, underWay.length - atOnce + 1);
  }
  yield* underWay;
}
