import { readRecord } from '../formats/read';
import type { RecordContents, ReadOptions, SourceRecord } from '../formats/record';
import { reasonOf } from '../core/errors';

/** A bug in a reader costs one record, not the rest of the file. */
export function readSafely(record: SourceRecord, options: ReadOptions): RecordContents {
  try {
    return readRecord(record, options);
  } catch (error) {
    const message = `steplint failed to read this record: ${reasonOf(error)}`;
    return { record, traces: [], failures: [{ line: record.start.line, message }] };
  }
}
