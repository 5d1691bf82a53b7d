import { createHash } from 'node:crypto';
import { digestOf, wordsOf } from '../core/trace/identity';
import type { Reasoning } from '../core/trace/trace';
import type { SourceRecord } from '../formats/record';
import type { Cache, Key } from './cache';
import { checkJudge, examine, runChecks, type Checks, type Examination, type Examined } from './examine';
import type { Item } from './items';
import type { Job } from './job';
import { readTraces, type ReadRecord, type ReadTrace } from './read';
import { bytesOf, movedTo, type Summaries, type Summary } from './runs/summary';
import type { Lookup } from './scheduler';

interface Answers {
  readonly checks: readonly Checks[];
  readonly examinations: readonly Examination[];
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
  async examine(records: readonly SourceRecord[], job: Job): Promise<ReadRecord<Examined>[]> {
    const inputs = [job.scorer, methodOf(job)];
    const reads = records.map((record) => {
      const key = keyOf(record, job);
      return { ...readTraces(record, job), key, known: this.#cache.get(of('examinations', key), inputs) };
    });
    const unknown = reads.flatMap((read) => (read.known ? [] : this.#checked(read, read.key)));
    const fresh = (await examine(unknown, job)).map(withoutTrace);
    return reads.map(({ key, known, record, traces, failures }) => {
      const results = known ?? fresh.splice(0, traces.length);
      if (results.every((result) => result.failures.scorer === null))
        this.#cache.set(of('examinations', key), inputs, results, BYTES * record.text.length);
      const examined = traces.flatMap((read, at) => (results[at] ? { ...read, ...results[at] } : []));
      return { record, traces: examined, failures };
    });
  }

  /** Finds and keeps the summaries of a job's records. A failure is not kept: it may pass, and it names a line. */
  summaries(job: Job): Lookup<Item<Summary>[]> {
    // A summary has its score by every aggregate.
    const inputs = reportInputs({ ...job, aggregate: 'calibrated' });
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
  }

  /** For a record that an edit has replaced, or typing would fill the cache. */
  forget(key: RecordKey): void {
    this.forgetScores(key);
    this.#cache.delete(of('checks', key));
  }

  #checked({ record, traces }: ReadRecord<ReadTrace>, key: RecordKey): (ReadTrace & { checks?: Checks })[] {
    const checks =
      this.#cache.get(of('checks', key)) ?? traces.map(({ trace, job }) => runChecks(trace, job));
    this.#cache.set(of('checks', key), [], checks, BYTES * record.text.length);
    return traces.map((read, at) => ({ ...read, checks: checks[at] }));
  }
}

/** What a record's report depends on, beside its key and where it stands. */
export function reportInputs(job: Job): unknown[] {
  return [job.scorer, job.dismissed, methodOf(job), JSON.stringify([job.rules ?? {}, job.gates ?? []])];
}

function of<Question extends keyof Answers>(question: Question, key: RecordKey): Key<Answers[Question]> {
  return `${question} ${key}`;
}

export function keyOf(
  { kind, text, table, request, readOnly }: SourceRecord,
  { map, force, tools }: Job,
): RecordKey {
  const reading = JSON.stringify([kind, table, request, readOnly, map, force === true, tools ?? {}]);
  return createHash('sha1').update(reading).update(text).digest('base64') as RecordKey;
}

function methodOf({ aggregate, calibration, thresholds, tolerance }: Job): string {
  return JSON.stringify([aggregate, calibration, thresholds ?? {}, tolerance ?? 0]);
}

/** A trace is read again in no time, and would keep its record's text in memory. */
function withoutTrace(examined: Examination): Examination {
  const { evidence, scoring, assessment, verdict, isReferenceUnretrieved, failures } = examined;
  return { evidence, scoring, assessment, verdict, isReferenceUnretrieved, failures };
}
