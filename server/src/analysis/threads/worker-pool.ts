import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import type { SourceRecord } from '../../formats/record';
import { entryFor } from '../../models/onnx/installation';
import type { ModelRunner } from '../../models/onnx/model-runner';
import type { Job } from '../job';
import type { ItemsOf, Task } from '../tasks';
import { connect, settingsOf, type ParentFunctions, type WorkerFunctions } from './worker-messages';

interface Thread {
  readonly worker: Worker;
  readonly remote: WorkerFunctions;
  batches: number;
}

/** One thread reads and prints, and one process runs the model, and they cannot feed more than this. */
const MAX_THREADS = 16;
/** After the first two, a thread is added for every so many batches, so that a short job starts few. */
const BATCHES_FOR_A_THREAD = 8;
const IDLE_MS = 5000;
/** Under 2 GB, V8 lets a heap grow to twice its live size, not four times. The young generation is half the usual. */
const resourceLimits = { maxOldGenerationSizeMb: 2000, maxYoungGenerationSizeMb: 24 };

/** Threads that check batches side by side. They start on first use and end when they have been idle. */
export class WorkerPool {
  readonly size = Math.min(MAX_THREADS, availableParallelism());
  readonly #runner: ModelRunner;
  readonly #threads = new Set<Thread>();
  #batches = 0;
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(runner: ModelRunner) {
    this.#runner = runner;
  }

  /** Rejects if the thread dies. */
  async run<T extends Task>(
    task: T,
    records: readonly SourceRecord[],
    job: Job,
    mostThreads: number,
  ): Promise<ItemsOf<T>[]> {
    clearTimeout(this.#idleTimer);
    const wanted = Math.min(mostThreads, 2 + Math.floor(this.#batches++ / BATCHES_FOR_A_THREAD));
    while (this.#threads.size < wanted) this.#threads.add(this.#start(job));
    const thread = [...this.#threads].reduce((freest, each) =>
      each.batches < freest.batches ? each : freest,
    );
    thread.batches++;
    thread.worker.ref();
    try {
      return (await thread.remote.run(task, records, settingsOf(job))) as ItemsOf<T>[];
    } finally {
      if (--thread.batches === 0) thread.worker.unref();
      if ([...this.#threads].every(({ batches }) => batches === 0)) {
        this.#idleTimer = setTimeout(() => this.stop(), IDLE_MS).unref();
      }
    }
  }

  stop(): void {
    for (const { worker } of this.#threads) void worker.terminate();
    this.#threads.clear();
    this.#batches = 0;
  }

  #start({ inBackground }: Job): Thread {
    const { file, execArgv } = entryFor('analysis/threads/check-worker');
    const worker = new Worker(file, { execArgv, resourceLimits, workerData: inBackground && 'background' });
    const remote = connect<WorkerFunctions, ParentFunctions>(worker, {
      runModel: (modelFile, inputs) => this.#runner.run(modelFile, inputs),
    });
    const thread = { worker, remote, batches: 0 };
    // Its batches fail on the exit that follows an error.
    worker.on('error', () => null);
    worker.once('exit', () => {
      this.#threads.delete(thread);
      remote.$close();
    });
    worker.unref();
    return thread;
  }
}
