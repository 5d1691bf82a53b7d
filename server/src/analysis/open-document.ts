import path from 'node:path';
import { splitText } from '../formats/read';
import type { SourceRecord } from '../formats/record';
import type { Report, ReportItem, TraceReport } from '../protocol/report';
import { BatchInput } from '../formats/files/batch-input';
import { eitherSignal } from '../core/signals';
import { Memo } from '../core/text/memo';
import { inBatches } from './batches';
import { examineRecords, itemsOf, type ExaminedRecord } from './check-batch';
import { collectReport, withoutRepeats } from './check-records';
import { configured, configuredForText } from '../workspace/config';
import type { Examination } from './examine';
import type { CheckOptions, Job } from './options';
import { readSafely } from './read-safely';

export interface DocumentOptions extends Omit<CheckOptions, 'name'> {
  /** For a text that is not on disk: the file that it was taken from, whose calibration then applies. */
  readonly origin?: string | null;
  /** Gets the results so far, a few times a second, while a long check runs. The check waits for it. */
  readonly onProgress?: (soFar: Report) => void | Promise<void>;
}

interface Remembered {
  /** Everything apart from its text that the record's result depends on. */
  readonly setting: string;
  readonly position: string;
  readonly dismissed: Job['dismissed'];
  readonly examinations: readonly Examination[];
  readonly items: readonly ReportItem[];
}

const PROGRESS_INTERVAL_MS = 500;

/** A text that changes. A check resolves to null once it is cancelled or a newer one has begun. */
export class OpenDocument {
  readonly #file: string;
  readonly #jobFor: (options: CheckOptions) => Job;
  readonly #batchInput: BatchInput | null;
  /** By the record's text. */
  readonly #remembered = new Map<string, Remembered>();
  readonly #memo = new Memo();
  #latest = new AbortController();

  constructor(file: string, jobFor: (options: CheckOptions) => Job) {
    this.#file = file;
    this.#jobFor = jobFor;
    this.#batchInput = path.isAbsolute(file) ? new BatchInput(file) : null;
  }

  /** Examines only the records that have changed since an earlier check. */
  async check(text: string, options: DocumentOptions = {}): Promise<Report | null> {
    this.#latest.abort();
    this.#latest = new AbortController();
    const signal = eitherSignal(this.#latest.signal, options.signal);
    try {
      this.#memo.turn();
      const job = { ...this.#jobFor({ ...options, name: this.#file, signal }), memo: this.#memo };
      const report = await this.#check(text, job, options);
      return signal.aborted ? null : report;
    } catch (error) {
      if (signal.aborted) return null;
      throw error;
    }
  }

  /** Has the next check examine this trace's record again, and any that reads the same. */
  forget({ problem, steps }: TraceReport): void {
    const readsTheSame = (item: ReportItem): boolean =>
      'trace' in item &&
      item.trace.problem === problem &&
      item.trace.steps.every(({ text }, index) => text === steps[index]?.text);
    for (const [text, { items }] of this.#remembered)
      if (items.some(readsTheSame)) this.#remembered.delete(text);
  }

  close(): void {
    this.#latest.abort();
    this.#remembered.clear();
  }

  async #check(text: string, plainJob: Job, { origin = null, onProgress }: DocumentOptions): Promise<Report> {
    const { job, problems } = path.isAbsolute(this.#file)
      ? await configured(plainJob, this.#file)
      : await configuredForText(plainJob, origin);
    const records = splitText(text, job.name, job);
    const items: ReportItem[] = problems.map((problem) => ({ problem }));
    let toldAt = Date.now();
    for await (const batch of inBatches(records, job.signal)) {
      items.push(...(await this.#checkBatch(await this.#withRequests(batch), job)));
      if (!onProgress || Date.now() - toldAt < PROGRESS_INTERVAL_MS) continue;
      const soFar = await collectReport(items, job);
      job.signal?.throwIfAborted();
      await onProgress(soFar);
      toldAt = Date.now();
    }
    job.signal?.throwIfAborted();
    this.#forgetAllBut(records);
    return collectReport(withoutRepeats(items), job);
  }

  /** The results of a Batch API job find their problems in another file. */
  async #withRequests(records: readonly SourceRecord[]): Promise<SourceRecord[]> {
    const joined: SourceRecord[] = [];
    for (const record of records) joined.push((await this.#batchInput?.join(record)) ?? record);
    return joined;
  }

  async #checkBatch(records: readonly SourceRecord[], job: Job): Promise<ReportItem[]> {
    const recalled = records.map((record) => this.#recall(record, job));
    const changed = records.filter((_, index) => recalled[index] === null);
    const fresh = (await examineRecords(changed, job)).map((examined) => this.#remember(examined, job));
    return recalled.flatMap((items) => items ?? fresh.shift() ?? []);
  }

  /** A record that has only moved, or had a finding dismissed, is reported again but not examined again. */
  #recall(record: SourceRecord, job: Job): readonly ReportItem[] | null {
    const known = this.#remembered.get(record.text);
    if (known?.setting !== settingOf(record, job)) return null;
    if (known.position === positionOf(record) && known.dismissed === job.dismissed) return known.items;
    const { traces, failures } = readSafely(record, job);
    const examined = known.examinations.flatMap((examination, index) => {
      const trace = traces[index];
      return trace ? [{ trace, examination }] : [];
    });
    return this.#remember({ record, examined, problems: failures }, job);
  }

  #remember(result: ExaminedRecord, job: Job): readonly ReportItem[] {
    const { record } = result;
    const items = itemsOf(result, job);
    const examinations = result.examined.map(({ examination }) => examination);
    // Unscored steps get another try at the next check.
    if (examinations.every(({ failures }) => failures.scorer === null)) {
      const setting = settingOf(record, job);
      const position = positionOf(record);
      this.#remembered.set(record.text, { setting, position, dismissed: job.dismissed, examinations, items });
    }
    return items;
  }

  #forgetAllBut(records: readonly SourceRecord[]): void {
    const current = new Set(records.map(({ text }) => text));
    for (const text of this.#remembered.keys()) if (!current.has(text)) this.#remembered.delete(text);
  }
}

function settingOf(
  record: SourceRecord,
  { map, force, aggregate, calibration, thresholds, rules, gates }: Job,
): string {
  return JSON.stringify([
    { ...record, text: null, index: null, offset: null, start: null },
    map,
    force,
    aggregate,
    calibration,
    thresholds,
    rules,
    gates,
  ]);
}

function positionOf({ index, start }: SourceRecord): string {
  return `${index}:${start.line}:${start.character}`;
}
