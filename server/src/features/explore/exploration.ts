import PQueue from 'p-queue';
import type { Analysis } from '../../analysis/analysis';
import { runFiles } from '../../analysis/find-files';
import type { FileInput } from '../../analysis/input';
import type { CheckOptions } from '../../analysis/job';
import { fileFailure, inBatches, readSafely, type ReadRecord } from '../../analysis/read';
import type { Summary } from '../../analysis/runs/summary';
import { groupBy } from '../../core/text/group-by';
import { recordDigest } from '../../core/trace/identity';
import type { Exported, ExportKind, RunUpdate } from '../../protocol/explorer';
import type { Aggregate, Failure } from '../../protocol/report';
import { exportCsv, exportRows } from './export-rows';
import { RowFeed } from './row-feed';
import { factsOf, rowOf, type Row } from './rows';

export interface ExploreOptions extends Pick<
  CheckOptions,
  'scorer' | 'critiquesBy' | 'aggregate' | 'signal'
> {
  /** False only brings the rows up to date. */
  readonly scores?: boolean;
  readonly onUpdate: (update: RunUpdate) => void;
}

/** Every row is held in memory, here and in the page. */
const MOST_ROWS = 200_000;
/** Listing reads on the server's own thread, where a hover waits for each batch. */
const LISTED_AT_ONCE = 2;
const TOO_MANY = `Only the first ${MOST_ROWS.toLocaleString('en')} traces are listed. Split the run, or use "steplint check".`;

/** The traces of a file or folder as rows, which come as fast as it can be read. Their scores follow. */
export class Exploration {
  readonly #analysis: Analysis;
  readonly #run: string;
  readonly #rows: Row[] = [];
  #listing: Promise<unknown> | undefined;
  readonly #passes = new PQueue({ concurrency: 1 });

  /** `run` is an absolute path. */
  constructor(analysis: Analysis, run: string) {
    this.#analysis = analysis;
    this.#run = run;
  }

  /** Catches up with the disk, after any pass that is under way. When it is cancelled, what is done stays. */
  update(options: ExploreOptions): Promise<void> {
    return this.#passes.add(() => this.#update(options));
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

  async #update({ scores = true, onUpdate, ...options }: ExploreOptions): Promise<void> {
    const { files, passedOver } = await runFiles(this.#run);
    const { scorer, aggregate, signal } = this.#analysis.job(options);
    const feed = new RowFeed(
      this.#rows,
      {
        fileCount: files.length,
        passedOver,
        scorer: scorer.id,
        aggregate,
        judge: options.critiquesBy?.name ?? null,
      },
      onUpdate,
    );
    const listing = this.#list(files, feed, options);
    this.#listing = Promise.allSettled([listing]);
    const ends = await Promise.allSettled([listing, scores && this.#score(files, feed, options)]);
    const failure = ends.find((end) => end.status === 'rejected');
    feed.enter(failure || this.#rows.some(({ result }) => !result && !scores) ? 'stopped' : 'done');
    if (failure && !signal?.aborted) throw failure.reason;
  }

  /** A record that the store knows is not read again. */
  async #list(files: readonly FileInput[], feed: RowFeed, options: CheckOptions): Promise<void> {
    everyFile: for (const file of files) {
      const { job, records } = await this.#analysis.open(file, options);
      const lookUp = this.#analysis.store.summaries(job);
      for await (const batch of inBatches(records(), job, LISTED_AT_ONCE)) {
        for (const record of batch) {
          const { known } = lookUp(record);
          const { rows, failures } = known
            ? {
                rows: known.flatMap((item) =>
                  'trace' in item ? scoredRow(item.trace, file, job.aggregate) : [],
                ),
                failures: [],
              }
            : unscoredRows(readSafely(record, job), file);
          if (feed.listed + rows.length > MOST_ROWS) {
            feed.report(fileFailure(file.name, TOO_MANY));
            break everyFile;
          }
          for (const row of rows) feed.list(row);
          for (const failure of failures) feed.report(failure);
        }
      }
    }
    feed.endListing();
  }

  async #score(files: readonly FileInput[], feed: RowFeed, options: CheckOptions): Promise<void> {
    const told = new Set<string>();
    let count = 0;
    for (const file of files) {
      const source = await this.#analysis.open(file, { ...options, inBackground: true });
      for await (const item of this.#analysis.summaries(source)) {
        if ('trace' in item) {
          feed.score(scoredRow(item.trace, file, source.job.aggregate));
          if (++count === MOST_ROWS) return;
          continue;
        }
        const { line, message } = item.problem;
        // A failed scorer or a broken config is the same news for every file.
        if (line !== null || !told.has(message)) feed.report(item.problem);
        if (line === null) told.add(message);
      }
    }
  }
}

function scoredRow(summary: Summary, file: FileInput, aggregate: Aggregate): Row {
  return rowOf(summary, file, { ...summary.row, score: summary.scores[aggregate], cause: summary.cause });
}

function unscoredRows(
  { record, traces, failures }: ReadRecord,
  file: FileInput,
): { rows: Row[]; failures: readonly Failure[] } {
  const digest = recordDigest(record);
  return { rows: traces.map((trace) => rowOf(factsOf(trace, digest), file, null)), failures };
}
