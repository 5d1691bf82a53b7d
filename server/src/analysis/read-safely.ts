import { readRecord } from '../formats/read';
import type { Reading, ReadOptions, SourceRecord } from '../formats/record';
import { reasonOf } from '../core/errors';

/** A bug in a reader costs one record, not the rest of the file. */
export function readSafely(record: SourceRecord, options: ReadOptions): Reading {
  try {
    return readRecord(record, options);
  } catch (error) {
    const message = `steplint failed to read this record: ${reasonOf(error)}`;
    return { record, traces: [], problems: [{ line: record.start.line, message }] };
  }
}
