import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { rename, rm, stat } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { chosenBytes } from '../../runtime/files/chosen-bytes';
import { packagingOf } from '../../runtime/files/file-bytes';
import type { FieldMap } from '../config';
import { fieldMapOf } from './data-files';

const GZIP_NAME = /\.gz$/i;

/**
 * Writes a file of the same format that holds only the records at these positions, each byte for byte. It is
 * compressed if its name ends in `.gz`. `map` replaces the field map of `steplint.jsonc`.
 */
export async function exportRecords(
  file: string,
  records: ReadonlySet<number>,
  target: string,
  map?: FieldMap,
): Promise<void> {
  await refuseToReplace(file, target);
  const packaging = await packagingOf(file);
  const content =
    packaging === 'zip'
      ? [await (await import('../../runtime/files/eval-archive')).chosenSamples(file, records)]
      : chosenBytes(file, packaging, records, { map: map ?? (await fieldMapOf(file)) });
  await writeExport(target, content);
}

export async function refuseToReplace(file: string, target: string): Promise<void> {
  const [source, existing] = await Promise.all([file, target].map((each) => stat(each).catch(() => null)));
  if (source && source.ino === existing?.ino && source.dev === existing.dev)
    throw new Error('An export cannot replace a file of the run. Choose another name.');
}

/** A failure leaves what was there before. */
export async function writeExport(
  target: string,
  content: AsyncIterable<Uint8Array | string> | Iterable<Uint8Array | string>,
): Promise<void> {
  const partial = `${target}.${randomUUID()}.partial`;
  try {
    const output = createWriteStream(partial);
    await (GZIP_NAME.test(target) ? pipeline(content, createGzip(), output) : pipeline(content, output));
    await rename(partial, target);
  } finally {
    await rm(partial, { force: true });
  }
}
