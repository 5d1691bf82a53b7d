import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { ErrorCodes, ResponseError, type MessageConnection } from 'vscode-jsonrpc/node';
import type { SourceRecord } from '../../formats/record';
import { entryFor } from '../../models/onnx/installation';
import { reasonOf } from '../../core/errors';
import type { ModelRunner } from '../../models/onnx/model-runner';
import type { Job } from '../job';
import type { ItemsOf, Task } from '../tasks';
import { CHECK_BATCH, connect, RUN_MODEL, type WorkerData } from './worker-messages';

interface Helper {
  readonly worker: Worker;
  readonly connection: MessageConnection;
  batches: number;
}

/** One thread reads and prints, and one process runs the model, and they cannot feed more than this. */
const MAX_THREADS = 16;
/** After the first two, a thread is added for every so many batches, so that a short job starts few. */
const BATCHES_FOR_A_THREAD = 8;
const IDLE_MS = 5000;
/** With a limit under 2 GB, V8 lets a heap grow to twice its live size between collections, not four times. */
const resourceLimits = { maxOldGenerationSizeMb: 2000 };

/** Threads that check batches side by side. They start on first use and end when they have been idle. */
export class WorkerPool {
  readonly size = Math.min(MAX_THREADS, availableParallelism());
  readonly #runner: ModelRunner;
  readonly #helpers = new Set<Helper>();
  #batches = 0;
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(runner: ModelRunner) {
    this.#runner = runner;
  }

  /** Rejects if the thread dies. */
  async run<T extends Task>(task: T, records: readonly SourceRecord[], job: Job): Promise<ItemsOf<T>[]> {
    const { name, aggregate, calibration, thresholds, map, gates, rules, dismissed, force, inBackground } =
      job;
    clearTimeout(this.#idleTimer);
    const wanted = Math.min(this.size, 2 + Math.floor(this.#batches++ / BATCHES_FOR_A_THREAD));
    while (this.#helpers.size < wanted) this.#helpers.add(this.#start({ inBackground }));
    const helper = [...this.#helpers].reduce((freest, each) =>
      each.batches < freest.batches ? each : freest,
    );
    helper.batches++;
    helper.worker.ref();
    try {
      const settings = { name, aggregate, calibration, thresholds, map, gates, rules, dismissed, force };
      return (await helper.connection.sendRequest(CHECK_BATCH, { task, records, settings })) as ItemsOf<T>[];
    } finally {
      if (--helper.batches === 0) helper.worker.unref();
      if ([...this.#helpers].every(({ batches }) => batches === 0)) {
        this.#idleTimer = setTimeout(() => this.stop(), IDLE_MS).unref();
      }
    }
  }

  stop(): void {
    for (const { worker } of this.#helpers) void worker.terminate();
    this.#helpers.clear();
    this.#batches = 0;
  }

  #start(workerData: WorkerData): Helper {
    const { file, execArgv } = entryFor('analysis/threads/check-worker');
    const worker = new Worker(file, { execArgv, resourceLimits, workerData });
    const helper = { worker, connection: connect(worker), batches: 0 };
    helper.connection.onRequest(RUN_MODEL, ({ modelFile, inputs }) =>
      this.#runner.run(modelFile, inputs).catch((error: unknown) => {
        throw new ResponseError(ErrorCodes.InternalError, reasonOf(error));
      }),
    );
    helper.connection.listen();
    worker.once('exit', () => {
      this.#helpers.delete(helper);
      helper.connection.dispose();
    });
    worker.unref();
    return helper;
  }
}
