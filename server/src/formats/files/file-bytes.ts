import { createReadStream } from 'node:fs';
import { open, stat } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { createGunzip } from 'node:zlib';
import type { Span } from '../../core/text/span';
import { Cutter, type CutRecord } from '../cutting/cutter';
import { LIMITS } from '../limits';
import type { ReadOptions, SourceRecord } from '../record';
import { Transcoder, type Encoding } from './encoding';

export type Packaging = 'plain' | 'gzip' | 'zip' | 'parquet';

export interface FileRecord {
  readonly record: SourceRecord;
  /** Where its text lies in the file's content. */
  readonly bytes: Span;
  readonly encoding: Encoding;
  readonly list?: CutRecord['list'];
}

export const ARCHIVE = 'This file is an archive, so it is read-only.';
export const PARQUET = 'This file is Parquet, so it is read-only.';

/** By the file's first bytes, whatever its name. */
export async function packagingOf(path: string): Promise<Packaging> {
  // Bytes taken from a pipe could not be read again.
  if (!(await stat(path)).isFile()) return 'plain';
  const magic = (await readBytes(path, { start: 0, end: 4 })).toString('hex');
  return MAGIC.find(([, start]) => magic.startsWith(start))?.[0] ?? 'plain';
}

/** The file's content, decompressed. That of Parquet is JSON lines. Only a plain file can be read from a later byte. */
export async function* fileChunks(
  path: string,
  packaging: Packaging,
  { start, onRead }: { readonly start?: number } & Pick<ReadOptions, 'onRead'> = {},
): AsyncGenerator<Buffer> {
  const total = onRead || packaging === 'parquet' ? (await stat(path)).size : 0;
  let size = 0;
  if (packaging === 'parquet') {
    for await (const { chunk, share } of (await import('./parquet')).parquetLines(path)) {
      checkExpansion((size += chunk.length), total);
      yield chunk;
      onRead?.(share);
    }
    return;
  }
  const file = createReadStream(path, { highWaterMark: CHUNK_BYTES, start });
  const gunzip =
    packaging === 'plain' ? null : pipeline(file, createGunzip({ chunkSize: CHUNK_BYTES }), () => undefined);
  for await (const chunk of (gunzip ?? file) as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (gunzip) checkExpansion(size, gunzip.bytesWritten);
    yield chunk;
    if (total > 0) onRead?.((gunzip?.bytesWritten ?? size) / total);
  }
}

export async function encodingOf(path: string, packaging: Packaging): Promise<Encoding> {
  const transcoder = new Transcoder();
  for await (const chunk of fileChunks(path, packaging)) {
    await transcoder.push(chunk);
    if (transcoder.isSettled) break;
  }
  return transcoder.encoding;
}

/** The text of a plain file's first bytes. */
export async function startOfText(path: string, bytes: number): Promise<string> {
  const head = await buffer(createReadStream(path, { end: bytes }));
  return (await new Transcoder().push(head)).toString();
}

/** The records of any file but a zip. Throws what reading the file throws. */
export async function* cutFile(
  path: string,
  packaging: Packaging,
  options: ReadOptions,
): AsyncGenerator<FileRecord> {
  const [cutter, transcoder] = [new Cutter(path, options), new Transcoder()];
  try {
    for await (const chunk of fileChunks(path, packaging, { onRead: options.onRead })) {
      yield* placed(cutter.push(await transcoder.push(chunk)), transcoder);
      if (cutter.givenUp) return;
    }
  } catch (error) {
    // An archive that breaks off still gives the records before the break.
    const whole = cutter.finish().slice(0, packaging === 'parquet' ? undefined : -1);
    yield* placed(whole, transcoder);
    throw error;
  }
  yield* placed(cutter.finish(), transcoder);
}

export function placed(cuts: readonly CutRecord[], { encoding }: Transcoder): FileRecord[] {
  return cuts.map((cut) => ({ record: cut.record, bytes: encoding.spanOf(cut), encoding, list: cut.list }));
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

const MAGIC = [
  ['gzip', '1f8b'],
  ['zip', '504b0304'],
  ['parquet', '50415231'],
] as const;

const CAUSES = new Map([
  ['ENOENT', 'there is no such file'],
  ['EACCES', 'permission is denied'],
  ['EISDIR', 'it is a folder'],
  ['Z_BUF_ERROR', 'the archive is cut short'],
  ['Z_DATA_ERROR', 'the archive is damaged'],
]);
