import { setImmediate } from 'node:timers/promises';
import { reasonOf } from '../core/errors';
import type { Span } from '../core/text/span';
import { BatchInput } from '../formats/files/batch-input';
import { fileRecords } from '../formats/files/file-records';
import { readRecord, splitText } from '../formats/read';
import {
  NO_RECORD,
  rangeFinder,
  type ReadOptions,
  type SourcedTrace,
  type SourceRecord,
} from '../formats/record';
import type { Failure, Range } from '../protocol/report';
import type { Input } from './input';
import type { Job } from './job';

export interface ReadRecord<T = SourcedTrace> {
  readonly record: SourceRecord;
  readonly traces: readonly T[];
  readonly failures: readonly Failure[];
}

/** A trace with where it was read, and for which job. */
export interface ReadTrace {
  readonly trace: SourcedTrace;
  readonly record: SourceRecord;
  readonly job: Job;
  readonly rangeOf: (span: Span) => Range;
}

/** Large enough to spread the cost of a call to the model, small enough to keep an editor responsive. */
const BATCH_CHARACTERS = 48_000;
const BATCH_RECORDS = 64;

export async function* recordsOf(input: Input, options: ReadOptions): AsyncGenerator<SourceRecord> {
  if ('text' in input) {
    const records = splitText(input.text, input.name, options);
    // Requests are found anew at each reading, since their file may have changed.
    yield* input.path === undefined ? records : new BatchInput(input.path, options.within).joinAll(records);
  } else yield* fileRecords(input.path, options);
}

/**
 * Groups records, and between groups lets other work, such as a cancellation, have its turn. An empty source gives
 * `NO_RECORD`, which reads as a failure.
 */
export async function* inBatches(
  records: AsyncIterable<SourceRecord> | Iterable<SourceRecord>,
  { skip, signal }: Pick<Job, 'skip' | 'signal'>,
  most = BATCH_RECORDS,
): AsyncGenerator<SourceRecord[]> {
  let batch: SourceRecord[] = [];
  let characters = 0;
  let isEmpty = true;
  signal?.throwIfAborted();
  for await (const record of records) {
    signal?.throwIfAborted();
    isEmpty = false;
    if (skip?.(record)) continue;
    batch.push(record);
    characters += record.text.length;
    if (characters < BATCH_CHARACTERS && batch.length < most) continue;
    yield batch;
    [batch, characters] = [[], 0];
    await setImmediate();
    signal?.throwIfAborted();
  }
  if (isEmpty) yield [NO_RECORD];
  else if (batch.length > 0) yield batch;
}

/** A bug in a reader costs one record, not the rest of the file. */
export function readSafely(
  record: SourceRecord,
  job: Pick<Job, 'name' | 'map' | 'force' | 'tolerance'>,
): ReadRecord {
  const file = job.name;
  try {
    const { traces, failures } = readRecord(record, job);
    const { tolerance } = job;
    return {
      record,
      traces: tolerance ? traces.map((trace) => ({ ...trace, tolerance })) : traces,
      failures: failures.map((failure) => ({ file, ...failure })),
    };
  } catch (error) {
    const message = `steplint failed to read this record: ${reasonOf(error)}`;
    return { record, traces: [], failures: [{ file, line: record.start.line, message }] };
  }
}

export function readTraces(record: SourceRecord, job: Job): ReadRecord<ReadTrace> {
  const [{ traces, failures }, rangeOf] = [readSafely(record, job), rangeFinder(record)];
  return { record, failures, traces: traces.map((trace) => ({ trace, record, job, rangeOf })) };
}

export function failureOn({ job, trace, rangeOf }: ReadTrace, message: string): Failure {
  return { file: job.name, line: rangeOf(trace.span).start.line, message };
}

export function fileFailure(file: string, message: string): Failure {
  return { file, line: null, message };
}
