import { unreadableRecord, type ReadOptions, type SourceRecord } from '../record';
import { BatchInput } from './batch-input';
import { ARCHIVE, cutFile, packagingOf, PARQUET, readFailure, type Packaging } from './file-bytes';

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
    for await (const record of new BatchInput(path, options.within).joinAll(
      ownRecords(path, packaging, options),
    ))
      yield (last = record);
  } catch (error) {
    yield unreadableRecord(readFailure(error), (last?.index ?? -1) + 1, last ? last.start.line + 1 : 0);
  }
}

async function* ownRecords(
  path: string,
  packaging: Packaging,
  options: ReadOptions,
): AsyncGenerator<SourceRecord> {
  const readOnly = packaging === 'parquet' ? PARQUET : ARCHIVE;
  for await (const { record } of cutFile(path, packaging, options))
    yield packaging === 'plain' ? record : { ...record, readOnly };
}
