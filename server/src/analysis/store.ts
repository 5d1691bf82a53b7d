import { createHash } from 'node:crypto';
import { digestOf, wordsOf } from '../core/trace/identity';
import type { Reasoning } from '../core/trace/trace';
import type { SourcedTrace, SourceRecord } from '../formats/record';
import type { ReportItem } from '../protocol/report';
import type { Cache, Key } from './cache';
import { checkJudge, examine, runChecks, type Checks, type Examination } from './examine';
import { reportItems, type ExaminedRecord, type Item } from './items';
import type { Job } from './job';
import { readSafely } from './read';
import { bytesOf, movedTo, type Summaries, type Summary } from './runs/summary';
import type { Lookup } from './scheduler';

interface Answers {
  readonly checks: readonly Checks[];
  readonly examinations: readonly Examination[];
  readonly report: readonly ReportItem[];
  readonly summaries: Summaries;
}

type JudgeChecks = ReturnType<typeof checkJudge>;

/** Of a record's content and how it is read, wherever it stands. */
export type RecordKey = string & { readonly of: 'record' };

/** For each character of a record, roughly. */
const BYTES = 4;

/** What is known of each record. A question is worked out only if its answer for the same inputs is not in the cache. */
export class Store {
  readonly #cache: Cache;

  constructor(cache: Cache) {
    this.#cache = cache;
  }

  /** One call to the scorer for all the records that need one. Unscored steps get another try the next time. */
  async examine(records: readonly SourceRecord[], job: Job): Promise<ExaminedRecord[]> {
    const inputs = [job.scorer, methodOf(job)];
    const reads = records.map((record) => {
      const key = keyOf(record, job);
      return { key, read: readSafely(record, job), known: this.#cache.get(of('examinations', key), inputs) };
    });
    const checks = new Map<SourcedTrace, Checks | undefined>();
    for (const { key, read } of reads.filter(({ known }) => !known)) {
      const results =
        this.#cache.get(of('checks', key)) ?? read.traces.map((trace) => runChecks(trace, job.memo));
      this.#cache.set(of('checks', key), [], results, BYTES * read.record.text.length);
      read.traces.forEach((trace, index) => checks.set(trace, results[index]));
    }
    const fresh: Examination[] = await examine([...checks.keys()], job, (trace) => checks.get(trace));
    return reads.map(({ key, read, known }) => {
      const examinations = known ?? fresh.splice(0, read.traces.length);
      if (examinations.every(({ failures }) => failures.scorer === null))
        this.#cache.set(of('examinations', key), inputs, examinations, BYTES * read.record.text.length);
      const examined = read.traces.flatMap((trace, index) => {
        const examination = examinations[index];
        return examination ? { ...examination, trace } : [];
      });
      return { ...read, examined };
    });
  }

  /** A record that has only moved, or had a finding dismissed, is reported again but not examined again. */
  async report(
    records: readonly SourceRecord[],
    job: Job,
  ): Promise<{ record: SourceRecord; key: RecordKey; items: readonly ReportItem[] }[]> {
    const shared = [job.scorer, job.dismissed, job.name, methodOf(job), policyOf(job)];
    const asked = records.map((record) => {
      const key = keyOf(record, job);
      const inputs = [...shared, record.index, record.start.line, record.start.character];
      return { record, key, inputs, known: this.#cache.get(of('report', key), inputs) };
    });
    const unknown = asked.flatMap(({ record, known }) => (known ? [] : record));
    const fresh = await this.examine(unknown, job);
    return asked.map(({ record, key, inputs, known }) => {
      const examined = known ? undefined : fresh.shift();
      if (!examined) return { record, key, items: known ?? [] };
      const items = reportItems(examined, job);
      if (examined.examined.every(({ failures }) => failures.scorer === null))
        this.#cache.set(of('report', key), inputs, items, BYTES * record.text.length);
      return { record, key, items };
    });
  }

  /** Finds and keeps the summaries of a job's records. A failure is not kept: it may pass, and it names a line. */
  summaries(job: Job): Lookup<Item<Summary>[]> {
    // A summary has its score by every aggregate.
    const inputs = [job.scorer, job.dismissed, methodOf({ ...job, aggregate: 'calibrated' }), policyOf(job)];
    return (record) => {
      const [key, { line }] = [of('summaries', keyOf(record, job)), record.start];
      const known = this.#cache.get(key, inputs);
      if (known) return { known: movedTo(known, record, job.name).map((trace) => ({ trace })) };
      return {
        keep: (items) => {
          const traces = items.flatMap((item) => ('trace' in item ? item.trace : []));
          if (traces.length === items.length) this.#cache.set(key, inputs, { line, traces }, bytesOf(traces));
        },
      };
    };
  }

  /** After each edit, a judge's replies are read again from the disk, and what they claim is checked again. */
  checkJudge(reasoning: Reasoning): JudgeChecks {
    const text = JSON.stringify(wordsOf(reasoning));
    const key: Key<JudgeChecks> = `judge ${digestOf(text).toString('base64')}`;
    const checks = this.#cache.get(key) ?? checkJudge(reasoning);
    this.#cache.set(key, [], checks, BYTES * text.length);
    return checks;
  }

  /** For a scorer that has learnt more since it was asked. */
  forgetScores(key: RecordKey): void {
    this.#cache.delete(of('examinations', key));
    this.#cache.delete(of('report', key));
  }

  /** For a record that an edit has replaced, or typing would fill the cache. */
  forget(key: RecordKey): void {
    this.forgetScores(key);
    this.#cache.delete(of('checks', key));
  }
}

function of<Question extends keyof Answers>(question: Question, key: RecordKey): Key<Answers[Question]> {
  return `${question} ${key}`;
}

function keyOf({ kind, text, table, request, readOnly }: SourceRecord, { map, force }: Job): RecordKey {
  const reading = JSON.stringify([kind, table, request, readOnly, map, force === true]);
  return createHash('sha1').update(reading).update(text).digest('base64') as RecordKey;
}

function methodOf({ aggregate, calibration, thresholds }: Job): string {
  return JSON.stringify([aggregate, calibration, thresholds ?? {}]);
}

function policyOf({ rules, gates }: Job): string {
  return JSON.stringify([rules ?? {}, gates ?? []]);
}
