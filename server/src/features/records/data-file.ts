import { isDeepStrictEqual } from 'node:util';
import type { FieldMap } from '../../formats/field-map';
import { readRecord, splitText } from '../../formats/read';
import { rangeFinder, type RecordContents, type SourceRecord } from '../../formats/record';
import type { RecordCount } from '../../protocol/records';
import type { Edit } from '../../protocol/report';
import type { TextEdit } from '../../core/text/span';

/** The records of a file, whether they are read from the disk or from an editor's text. */
export interface DataFile {
  readonly map: FieldMap | undefined;
  record(index: number): Promise<SourceRecord | undefined>;
  read(record: SourceRecord): RecordContents;
  /** All of them, in one pass. */
  records(signal?: AbortSignal): AsyncIterable<SourceRecord> | Iterable<SourceRecord>;
  count(): Promise<RecordCount>;
  /** Why the file as a whole cannot be changed; null if it can. */
  readOnly(): Promise<string | null>;
  /** Makes edits to one record's text, and resolves to those that are left for the editor to make. */
  edit(record: SourceRecord, edits: readonly TextEdit[]): Promise<Edit[]>;
}

export interface TextFile extends DataFile {
  records(): readonly SourceRecord[];
}

export function textFile(text: string, name: string, map: FieldMap | undefined): TextFile {
  const records = splitText(text, name, { map });
  return {
    map,
    read: recordReader(map),
    records: () => records,
    record: (index) => Promise.resolve(records[index]),
    count: () => Promise.resolve({ count: records.length, isFinal: true }),
    readOnly: () => Promise.resolve(null),
    edit: (record, edits) => {
      const rangeOf = rangeFinder(record);
      return Promise.resolve(edits.map(({ span, newText }) => ({ range: rangeOf(span), newText })));
    },
  };
}

/** Opening a trace takes several requests in a row, and a long transcript is one record. */
const REMEMBERED_MS = 10_000;

/** It remembers the last record for a moment. */
export function recordReader(map: FieldMap | undefined): DataFile['read'] {
  let last: RecordContents | undefined;
  let forgetting: NodeJS.Timeout | undefined;
  return (record) => {
    if (!last || !isDeepStrictEqual(last.record, record)) last = readRecord(record, { map });
    forgetting = forgetting?.refresh() ?? setTimeout(() => (last = undefined), REMEMBERED_MS).unref();
    return last;
  };
}
