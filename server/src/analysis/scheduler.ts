import { setTimeout as sleep } from 'node:timers/promises';
import type { Scorer } from '../core/verdict/scorer';
import type { SourceRecord } from '../formats/record';
import type { ModelRunner } from '../models/onnx/model-runner';
import type { Source } from './job';
import { inBatches } from './read';
import { runTask, type ItemsOf, type Task } from './tasks';
import { WorkerPool } from './threads/worker-pool';

/** What is known of a record without any work, and what to do with its result if nothing is. */
export type Lookup<Result> = (record: SourceRecord) => {
  known?: Result;
  keep?: (result: Result) => void;
  /** Adds what is never kept with the result. */
  amend?: (result: Result) => Promise<Result>;
};

/** Opening a record takes several requests in a row, so a short gap does not mean that the user is served. */
const GRACE_MS = 400;
/** In characters. A thread first compiles the checks, which costs as much as checking a megabyte or two. */
const WORTH_THREADS = { inAll: 6_000_000, inOneSource: 300_000 };
/** With so few to feed, this thread has the time for a share of the batches, which saves a heap and a warming up. */
const FEW_CORES = 4;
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
  #lengthSoFar = 0;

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
    { job, length, records }: Source,
    lookUp: Lookup<ItemsOf<T>> = () => ({}),
  ): AsyncGenerator<ItemsOf<T>> {
    this.#lengthSoFar += length;
    const isLong = length > WORTH_THREADS.inOneSource && this.#lengthSoFar > WORTH_THREADS.inAll;
    const usesThreads =
      job.scorer === this.#sharedScorer && (job.inBackground === true || (isLong && this.#pool.size > 1));
    const { size } = this.#pool;
    const threads = !usesThreads ? 0 : size <= FEW_CORES && !job.inBackground ? size - 1 : size;
    // Copying a whole transcript to a thread costs more than the thread gains.
    const staysHere = ({ text }: SourceRecord): boolean =>
      !job.inBackground && text.length > WORTH_THREADS.inAll;
    let turn = 0;
    const work = (unknown: readonly SourceRecord[]): Promise<ItemsOf<T>[]> =>
      unknown.length > 0 && !unknown.some(staysHere) && turn++ % size < threads
        ? // What a thread failed to do is done here.
          this.#pool.run(task, unknown, job, threads).catch(() => runTask(task, unknown, job))
        : runTask(task, unknown, job);
    const resultsOf = (batch: SourceRecord[]): Promise<ItemsOf<T>[]> => lookedUp(batch, lookUp, work);
    const batches = inBatches(
      records(),
      job,
      job.inBackground && !usesThreads ? RECORDS_WITHOUT_THREADS : undefined,
    );
    // Several each, so that a thread has work while it waits for the model.
    for await (const results of inOrder(batches, usesThreads ? 3 * size : 1, resultsOf)) yield* results;
  }

  stop(): void {
    this.#pool.stop();
  }
}

/** The result for each record. `work` gets only those that are not known, and gives one result for each. */
export async function lookedUp<Item>(
  records: readonly SourceRecord[],
  lookUp: Lookup<Item[]>,
  work: (unknown: readonly SourceRecord[]) => Promise<Item[][]>,
): Promise<Item[][]> {
  const lookups = records.map(lookUp);
  const fresh = await work(records.filter((_, index) => !lookups[index]?.known));
  return Promise.all(
    lookups.map(async ({ known, keep, amend }) => {
      const result = known ?? fresh.shift() ?? [];
      keep?.(result);
      return amend?.(result) ?? result;
    }),
  );
}

/** Starts the work on each item, with no more than `atOnce` under way, and gives the results in the items' order. */
export async function* inOrder<Item, Result>(
  items: AsyncIterable<Item> | Iterable<Item>,
  atOnce: number,
  work: (item: Item) => Promise<Result>,
): AsyncGenerator<Result> {
  const underWay: Promise<Result>[] = [];
  for await (const item of items) {
    const result = work(item);
    // Its failure is thrown when its turn comes, unless the reader has left by then.
    result.catch(() => null);
    underWay.push(result);
    yield* underWay.splice(0, underWay.length - atOnce + 1);
  }
  yield* underWay;
}
