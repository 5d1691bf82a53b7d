import PQueue from 'p-queue';
import { NO_TRACE, type SourceRecord } from '../../formats/record';
import type { Exported, ExploreChoices, ExportKind, RunUpdate } from '../../protocol/explorer';
import { fileRecords } from '../../formats/files/file-records';
import { groupBy } from '../../core/text/group-by';
import { inBatches } from '../../analysis/batches';
import type { Engine } from '../../adapters/library/engine';
import type { CheckOptions } from '../../analysis/options';
import { fieldMapOf } from '../records/data-files';
import { exportCsv, exportRows } from './export-rows';
import { KnownRecords, type KnownTrace, type RunFile } from './known-records';
import { RowFeed } from './row-feed';
import { resultOf } from './rows';
import { runFiles } from '../../analysis/run-files';

export interface ExploreOptions extends Partial<ExploreChoices>, Pick<CheckOptions, 'aggregate' | 'signal'> {
  readonly onUpdate: (update: RunUpdate) => void;
}

/** Every row is held in memory, here and in the page. */
const MOST_ROWS = 200_000;
/** Listing reads on the server's own thread, where a hover waits for each batch. */
const LISTED_AT_ONCE = 2;
const TOO_MANY = `Only the first ${MOST_ROWS.toLocaleString('en')} traces are listed. Split the run, or use "steplint check".`;

/** The traces of a file or folder as rows, which come as fast as it can be read. Their scores follow. */
export class Exploration {
  readonly #run: string;
  readonly #rows: KnownTrace[] = [];
  #known = new KnownRecords();
  #method = '';
  #listing: Promise<unknown> | undefined;
  readonly #passes = new PQueue({ concurrency: 1 });

  /** `run` is an absolute path. */
  constructor(run: string) {
    this.#run = run;
  }

  /** Catches up with the disk, after any pass that is under way. When it is cancelled, what is done stays. */
  update(engine: Engine, options: ExploreOptions): Promise<void> {
    return this.#passes.add(() => this.#update(engine, options));
  }

  /** The records of a folder go into a folder, each file under its own name. Rejects if a trace is gone. */
  async export(kind: ExportKind, keys: readonly string[], target: string): Promise<Exported> {
    // While a changed file is listed, a row that moves may be in neither its old place nor its new one.
    await this.#listing;
    const byKey = groupBy(this.#rows, ({ listing }) => listing.key);
    const chosen = keys.flatMap((key) => byKey.get(key)?.shift() ?? []);
    if (chosen.length < keys.length) throw new Error('A chosen trace has changed or is gone. Choose again.');
    return (kind === 'csv' ? exportCsv : exportRows)(chosen, this.#rows, target);
  }

  async #update(engine: Engine, options: ExploreOptions): Promise<void> {
    const { afresh, scores = true, aggregate = 'calibrated', signal, onUpdate } = options;
    const method = `${engine.scorerId} ${aggregate}`;
    if (afresh || method !== this.#method) [this.#known, this.#method] = [new KnownRecords(), method];
    const found = await runFiles(this.#run);
    const files: RunFile[] = [];
    // Checking a file says what is wrong with its config.
    for (const file of found.files)
      files.push({ ...file, map: await fieldMapOf(file.path).catch(() => undefined) });
    const facts = {
      fileCount: files.length,
      passedOver: found.passedOver,
      scorer: engine.scorerId,
      aggregate,
    };
    const feed = new RowFeed(this.#rows, facts, onUpdate);
    const listing = this.#list(files, feed, signal);
    this.#listing = Promise.allSettled([listing]);
    const ends = await Promise.allSettled([
      listing,
      scores && this.#score(files, feed, engine, { aggregate, signal }),
    ]);
    const failure = ends.find((end) => end.status === 'rejected');
    feed.enter(failure || this.#rows.some(({ result }) => !result && !scores) ? 'stopped' : 'done');
    if (failure && !signal?.aborted) throw failure.reason;
  }

  async #list(files: readonly RunFile[], feed: RowFeed, signal?: AbortSignal): Promise<void> {
    everyFile: for (const file of files) {
      for await (const batch of inBatches(fileRecords(file.path, file), signal, { most: LISTED_AT_ONCE })) {
        for (const { traces, problems } of batch.map((record) => this.#known.of(file, record))) {
          if (feed.listed + traces.length > MOST_ROWS) {
            feed.report({ file: file.name, line: null, message: TOO_MANY });
            break everyFile;
          }
          for (const trace of traces) feed.list(trace);
          for (const problem of problems) feed.report(problem);
        }
      }
    }
    this.#known.sweep();
    feed.endListing();
  }

  async #score(
    files: readonly RunFile[],
    feed: RowFeed,
    engine: Engine,
    options: CheckOptions,
  ): Promise<void> {
    const told = new Set([NO_TRACE]);
    let met = 0;
    for (const file of files) {
      const waiting = new Map<number, readonly KnownTrace[]>();
      const skip = (record: SourceRecord): boolean => {
        const traces = met < MOST_ROWS ? this.#known.of(file, record).traces : [];
        met += traces.length;
        // A trace without a score is tried again, in case it was the scorer that failed.
        if (traces.every(({ result }) => typeof result?.score === 'number')) return true;
        waiting.set(record.index, traces);
        return false;
      };
      for await (const item of engine.checkFile(file.path, { ...options, skip, inBackground: true })) {
        if ('problem' in item) {
          const { line, message } = item.problem;
          // A failed scorer or a broken config is the same news for every file.
          if (line !== null || !told.has(message)) feed.report({ ...item.problem, file: file.name });
          if (line === null) told.add(message);
          continue;
        }
        const trace = waiting.get(item.trace.place.record)?.[item.trace.place.trace];
        if (!trace) continue;
        trace.result = resultOf(item.trace);
        feed.tell(trace);
      }
    }
  }
}
