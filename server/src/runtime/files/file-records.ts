import { Cutter, type CutRecord } from '../../formats/cutting/cutter';
import { unreadableRecord, type ReadOptions, type SourceRecord } from '../../formats/record';
import { ARCHIVE, fileChunks, packagingOf, readFailure } from './file-bytes';

/** A file's records, one at a time, in memory that does not grow with the file. A failure is the last record. */
export async function* fileRecords(path: string, options: ReadOptions = {}): AsyncGenerator<SourceRecord> {
  let last: SourceRecord | undefined;
  try {
    const packaging = await packagingOf(path);
    for await (const { record } of cutChunks(fileChunks(path, packaging), new Cutter(path, options))) {
      yield (last = packaging === 'plain' ? record : { ...record, readOnly: ARCHIVE });
    }
  } catch (error) {
    yield unreadableRecord(readFailure(error), (last?.index ?? -1) + 1, last ? last.start.line + 1 : 0);
  }
}

async function* cutChunks(chunks: AsyncIterable<Uint8Array>, cutter: Cutter): AsyncGenerator<CutRecord> {
  try {
    for await (const chunk of chunks) {
      yield* cutter.push(chunk);
      if (cutter.givenUp) return;
    }
  } catch (error) {
    // An archive that breaks off still gives the records before the break.
    yield* cutter.finish().slice(0, -1);
    throw error;
  }
  yield* cutter.finish();
}
