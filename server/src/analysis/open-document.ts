import { eitherSignal } from '../core/signals';
import { Memo } from '../core/text/memo';
import type { Report, ReportItem, TraceReport } from '../protocol/report';
import type { Analysis } from './analysis';
import { inBatches } from './batches';
import { documentInput, type TextInput } from './input';
import { reportOf, wholeSource } from './items';
import type { CheckOptions } from './job';
import type { RecordKey } from './store';

export interface DocumentOptions extends Omit<CheckOptions, 'name'> {
  /** Gets the results so far, a few times a second, while a long check runs. The check waits for it. */
  readonly onProgress?: (soFar: Report) => void | Promise<void>;
}

const PROGRESS_INTERVAL_MS = 500;

/** A text that changes. A check resolves to null once it is cancelled or a newer one has begun. */
export class OpenDocument {
  readonly #analysis: Analysis;
  readonly #input: Omit<TextInput, 'text'>;
  readonly #memo = new Memo();
  /** By each record's position in the latest text. */
  #keys: RecordKey[] = [];
  /** Also those of earlier texts, until a check has reached the end. */
  readonly #known = new Set<RecordKey>();
  #latest = new AbortController();

  /** `origin` is for a text that is not on disk: the file that it was taken from, whose workspace then applies. */
  constructor(analysis: Analysis, file: string, origin?: string | null) {
    this.#analysis = analysis;
    this.#input = documentInput(file, origin);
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
    const key = this.#keys[place.record];
    if (key) this.#analysis.store.forgetScores(key);
  }

  close(): void {
    this.#latest.abort();
    this.#keepOnly(new Set());
  }

  async #check(text: string, options: DocumentOptions): Promise<Report> {
    const source = await this.#analysis.open({ ...this.#input, text }, options);
    const job = { ...source.job, memo: this.#memo };
    const [{ store }, known, keys] = [this.#analysis, this.#known, (this.#keys = new Array<RecordKey>())];
    async function* records(): AsyncGenerator<readonly ReportItem[]> {
      for await (const batch of inBatches(source.records(), job)) {
        for (const { record, key, items } of await store.report(batch, job)) {
          known.add((keys[record.index] = key));
          yield items;
        }
      }
    }
    this.#memo.turn();
    const items: ReportItem[] = [];
    let toldAt = Date.now();
    for await (const item of wholeSource(records(), source)) {
      items.push(item);
      if (!options.onProgress || Date.now() - toldAt < PROGRESS_INTERVAL_MS) continue;
      job.signal?.throwIfAborted();
      await options.onProgress(reportOf(items, job));
      toldAt = Date.now();
    }
    job.signal?.throwIfAborted();
    this.#keepOnly(new Set(keys));
    return reportOf(items, job);
  }

  #keepOnly(keys: ReadonlySet<RecordKey>): void {
    for (const key of this.#known)
      if (!keys.has(key) && this.#known.delete(key)) this.#analysis.store.forget(key);
  }
}
