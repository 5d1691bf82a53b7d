import { eitherSignal } from '../core/signals';
import { Memo } from '../core/text/memo';
import type { SourceRecord } from '../formats/record';
import type { Report, ReportItem, TraceReport } from '../protocol/report';
import type { Analysis } from './analysis';
import { Cache } from './cache';
import { documentInput } from './input';
import { reportItems, reportOf, wholeSource } from './items';
import type { CheckOptions, Source } from './job';
import { inBatches } from './read';
import { lookedUp, type Lookup } from './scheduler';
import { keyOf, reportInputs, Store, type RecordKey } from './store';

export interface DocumentOptions extends Omit<CheckOptions, 'name'> {
  /** Gets the results so far, a few times a second, while a long check runs. The check waits for it. */
  readonly onProgress?: (soFar: Report) => void | Promise<void>;
}

interface Reported {
  readonly key: RecordKey;
  readonly inputs: readonly unknown[];
  readonly items: ReportItem[];
}

const PROGRESS_INTERVAL_MS = 500;

/** A text that changes. A check resolves to null once it is cancelled or a newer one has begun. */
export class OpenDocument {
  readonly #analysis: Analysis;
  readonly #file: string;
  readonly #origin: string | null;
  readonly #memo = new Memo();
  /** The analysis may have no room for all of a long text, and each edit would then examine it anew. */
  readonly #store: Store;
  /** By each record's position. */
  readonly #reported = new Map<number, Reported>();
  /** Also those of earlier texts, until a check has reached the end. */
  readonly #known = new Set<RecordKey>();
  #latest = new AbortController();

  /** `origin` is for a text that is not on disk: the file that it was taken from, whose workspace then applies. */
  constructor(analysis: Analysis, file: string, origin: string | null = null) {
    this.#analysis = analysis;
    this.#file = file;
    this.#origin = origin;
    this.#store = new Store(new Cache(Infinity, analysis.cache));
  }

  /** Examines only the records that have changed since an earlier check. */
  async check(text: string, options: DocumentOptions = {}): Promise<Report | null> {
    this.#latest.abort();
    this.#latest = new AbortController();
    const signal = eitherSignal(this.#latest.signal, options.signal);
    try {
      const report = await this.#check(text, { ...options, signal });
      return signal.aborted ? null : report;
    } catch (error) {
      if (signal.aborted) return null;
      throw error;
    }
  }

  /** Has the next check ask the scorer about this trace's record again. */
  forgetScores({ place }: TraceReport): void {
    const reported = this.#reported.get(place.record);
    if (reported) this.#store.forgetScores(reported.key);
    this.#reported.delete(place.record);
  }

  close(): void {
    this.#latest.abort();
    this.#keepOnly(new Set());
  }

  async #check(text: string, options: DocumentOptions): Promise<Report> {
    const source = await this.#analysis.open(documentInput(this.#file, text, this.#origin), options);
    const job = { ...source.job, memo: this.#memo };
    this.#memo.turn();
    const items: ReportItem[] = [];
    let toldAt = Date.now();
    for await (const item of wholeSource(this.#reports({ ...source, job }), source)) {
      items.push(item);
      if (!options.onProgress || Date.now() - toldAt < PROGRESS_INTERVAL_MS) continue;
      job.signal?.throwIfAborted();
      await options.onProgress(reportOf(items, job));
      toldAt = Date.now();
    }
    return reportOf(items, job);
  }

  /** A record that has only moved, or had a finding dismissed, is reported again but not examined again. */
  async *#reports({ job, records }: Source): AsyncGenerator<ReportItem[]> {
    const [shared, keys] = [reportInputs(job), new Set<RecordKey>()];
    const lookUp: Lookup<ReportItem[]> = (record) => {
      const key = keyOf(record, job);
      const inputs = [...shared, key, record.start.line, record.start.character];
      keys.add(key);
      this.#known.add(key);
      const last = this.#reported.get(record.index);
      if (last?.inputs.every((input, at) => input === inputs[at])) return { known: last.items };
      const keep = (items: ReportItem[]): void => {
        // A failed scorer gets another try the next time.
        if (items.every((item) => 'trace' in item || item.problem.line !== null))
          this.#reported.set(record.index, { key, inputs, items });
      };
      return { keep };
    };
    const report = async (unknown: readonly SourceRecord[]): Promise<ReportItem[][]> =>
      (await this.#store.examine(unknown, job)).map(reportItems);
    for await (const batch of inBatches(records(), job)) yield* await lookedUp(batch, lookUp, report);
    job.signal?.throwIfAborted();
    this.#keepOnly(keys);
  }

  #keepOnly(keys: ReadonlySet<RecordKey>): void {
    for (const [index, { key }] of this.#reported) if (!keys.has(key)) this.#reported.delete(index);
    for (const key of this.#known) if (!keys.has(key) && this.#known.delete(key)) this.#store.forget(key);
  }
}
