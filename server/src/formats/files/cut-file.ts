import { Cutter, type CutRecord } from '../cutting/cutter';
import type { ReadOptions } from '../record';
import { fileChunks, type Packaging } from './file-bytes';

/** The records of a plain or gzipped file. Throws what reading the file throws. */
export async function* cutFile(
  path: string,
  packaging: Packaging,
  options: ReadOptions,
): AsyncGenerator<CutRecord> {
  const cutter = new Cutter(path, options);
  try {
    for await (const chunk of fileChunks(path, packaging, { onRead: options.onRead })) {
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
