import { unreadableRecord, type ReadOptions, type SourceRecord } from '../record';
import { BatchInput } from './batch-input';
import { ARCHIVE, cutFile, packagingOf, readFailure } from './file-bytes';

/** A file's records, one at a time, in memory that does not grow with the file. A failure is the last record. */
export async function* fileRecords(path: string, options: ReadOptions = {}): AsyncGenerator<SourceRecord> {
  let last: SourceRecord | undefined;
  try {
    const packaging = await packagingOf(path);
    if (packaging === 'zip') {
      // The zip library takes a while to load, and most runs never need it.
      const { evalRecords } = await import('./eval-archive');
      for await (const record of evalRecords(path)) yield (last = record);
      return;
    }
    const batch = new BatchInput(path);
    for await (const { record } of cutFile(path, packaging, options)) {
      yield (last = await batch.join(packaging === 'plain' ? record : { ...record, readOnly: ARCHIVE }));
    }
  } catch (error) {
    yield unreadableRecord(readFailure(error), (last?.index ?? -1) + 1, last ? last.start.line + 1 : 0);
  }
}
