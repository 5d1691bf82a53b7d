import { reasonOf } from '../core/errors';
import type { Span } from '../core/text/span';
import type { Trace } from '../core/trace/trace';
import { fileRecords } from '../formats/files/file-records';
import { readRecord, splitText } from '../formats/read';
import type { ReadOptions, SourcedTrace, SourceRecord } from '../formats/record';
import type { Failure, Range } from '../protocol/report';
import type { Input } from './input';
import type { Job } from './job';

export interface ReadRecord {
  readonly record: SourceRecord;
  readonly traces: readonly SourcedTrace[];
  readonly failures: readonly Failure[];
}

export interface ReadTrace {
  readonly file: string;
  readonly trace: Trace;
  readonly rangeOf: (span: Span) => Range;
}

export async function* recordsOf(input: Input, options: ReadOptions): AsyncGenerator<SourceRecord> {
  if ('path' in input) yield* fileRecords(input.path, options);
  else
    for (const each of splitText(input.text, input.name, options))
      yield input.requests ? input.requests.join(each) : each;
}

/** A bug in a reader costs one record, not the rest of the file. */
export function readSafely(record: SourceRecord, job: Pick<Job, 'name' | 'map' | 'force'>): ReadRecord {
  const file = job.name;
  try {
    const { traces, failures } = readRecord(record, job);
    return { record, traces, failures: failures.map((failure) => ({ file, ...failure })) };
  } catch (error) {
    const message = `steplint failed to read this record: ${reasonOf(error)}`;
    return { record, traces: [], failures: [{ file, line: record.start.line, message }] };
  }
}
