import { createReadStream } from 'node:fs';
import { open, stat } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import type { Span } from '../../core/text/span';
import { Cutter, type CutRecord } from '../cutting/cutter';
import { LIMITS } from '../limits';
import type { ReadOptions } from '../record';

export type Packaging = 'plain' | 'gzip' | 'zip';

export const ARCHIVE = 'This file is an archive, so it is read-only.';

/** By the file's first bytes, whatever its name. */
export async function packagingOf(path: string): Promise<Packaging> {
  // Bytes taken from a pipe could not be read again.
  if (!(await stat(path)).isFile()) return 'plain';
  const magic = (await readBytes(path, { start: 0, end: 4 })).toString('hex');
  return magic.startsWith('1f8b') ? 'gzip' : magic === '504b0304' ? 'zip' : 'plain';
}

/** The file's content, decompressed. Only a plain file can be read from a later byte. */
export async function* fileChunks(
  path: string,
  packaging: Packaging,
  { start, onRead }: { readonly start?: number } & Pick<ReadOptions, 'onRead'> = {},
): AsyncGenerator<Uint8Array> {
  const total = onRead ? (await stat(path)).size : 0;
  const file = createReadStream(path, { highWaterMark: CHUNK_BYTES, start });
  const gunzip =
    packaging === 'plain' ? null : pipeline(file, createGunzip({ chunkSize: CHUNK_BYTES }), () => undefined);
  let size = 0;
  for await (const chunk of (gunzip ?? file) as AsyncIterable<Uint8Array>) {
    size += chunk.length;
    if (gunzip) checkExpansion(size, gunzip.bytesWritten);
    yield chunk;
    if (total > 0) onRead?.((gunzip?.bytesWritten ?? size) / total);
  }
}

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

export async function readBytes(path: string, { start, end }: Span): Promise<Buffer> {
  const file = await open(path);
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(end - start), 0, end - start, start);
    return buffer.subarray(0, bytesRead);
  } finally {
    await file.close();
  }
}

export function checkExpansion(size: number, compressedSize: number): void {
  const { decompressedBytes, recordBytes, compressionRatio } = LIMITS;
  if (size > decompressedBytes)
    throw new RangeError(`it decompresses to more than the limit of ${decompressedBytes / 1024 ** 3} GB`);
  if (size > recordBytes && size > compressedSize * compressionRatio)
    throw new RangeError(`it decompresses to more than the limit of ${compressionRatio} times its size`);
}

export function readFailure(error: unknown): string {
  const { code, message } = error as NodeJS.ErrnoException;
  return `The file cannot be read: ${CAUSES.get(code ?? '') ?? message}.`;
}

const CHUNK_BYTES = 256 * 1024;

const CAUSES = new Map([
  ['ENOENT', 'there is no such file'],
  ['EACCES', 'permission is denied'],
  ['EISDIR', 'it is a folder'],
  ['Z_BUF_ERROR', 'the archive is cut short'],
  ['Z_DATA_ERROR', 'the archive is damaged'],
]);
