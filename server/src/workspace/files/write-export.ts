import { stat } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { createGzip } from 'node:zlib';
import { writeWhole, type Content } from './write-whole';
import { isOpenForWriting } from './writers';

const GZIP_NAME = /\.gz$/i;
const PARQUET_NAME = /\.parquet$/i;

/** What a copy of some of a file's records is called. */
export function exportName(name: string): string {
  return PARQUET_NAME.test(name) ? `${name}.jsonl` : name;
}

/** Writes what was made from the `sources`, and never over one of them. A name that ends in `.gz` is compressed. */
export async function writeExport(
  target: string,
  content: Exclude<Content, string>,
  sources: readonly string[],
): Promise<void> {
  if (PARQUET_NAME.test(target))
    throw new Error('The rows of a Parquet file are written as JSON lines. Give a name that ends in .jsonl.');
  const existing = await stat(target).catch(() => null);
  for (const source of sources) {
    const { ino, dev } = (await stat(source).catch(() => null)) ?? {};
    if (existing && existing.ino === ino && existing.dev === dev)
      throw new Error(`${target} is a file of the run, and cannot be replaced. Choose another name.`);
  }
  const beforeReplacing = async (): Promise<void> => {
    if (await isOpenForWriting(target))
      throw new Error(`Another program is still writing ${target}. Choose another name.`);
  };
  async function* compressed(): AsyncGenerator<Uint8Array> {
    // The stream hands a failure to its reader.
    yield* pipeline(content, createGzip(), () => undefined);
  }
  await writeWhole(target, GZIP_NAME.test(target) ? compressed() : content, {
    quotes: sources,
    beforeReplacing,
  });
}
