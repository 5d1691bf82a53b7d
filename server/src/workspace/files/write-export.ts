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
  if (await isOneOf(target, sources))
    throw new Error(`${target} is a file of the run, and cannot be replaced. Choose another name.`);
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

/** For a job that costs something: rejects now if writing its result would lose one of its inputs, or another file unasked. */
export async function requireFreeTarget(
  target: string,
  inputs: readonly string[],
  mayReplace: () => boolean | Promise<boolean>,
): Promise<void> {
  const existing = await stat(target).catch(() => null);
  if (!existing) return;
  if (await isOneOf(target, inputs))
    throw new Error(`${target} is one of the inputs, and cannot be replaced. Choose another name.`);
  if (!existing.isFile()) throw new Error(`${target} is not a regular file.`);
  if (existing.size > 0 && !(await mayReplace()))
    throw new Error(`${target} already exists. Choose another name, or add --overwrite.`);
}

/** Under any name or link. */
async function isOneOf(file: string, others: readonly string[]): Promise<boolean> {
  const existing = await stat(file).catch(() => null);
  for (const other of existing ? others : []) {
    const { ino, dev } = (await stat(other).catch(() => null)) ?? {};
    if (existing?.ino === ino && existing?.dev === dev) return true;
  }
  return false;
}
