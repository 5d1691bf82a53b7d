import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import type { HubFile } from './listing';

const GIT_HASH_LENGTH = 40;

/** Null if there is no such file. */
export function sizeOf(file: string): Promise<number | null> {
  return stat(file).then(
    ({ size }) => size,
    () => null,
  );
}

/** Whether the bytes on disk are those that the hub lists. */
export async function isIntact(
  file: string,
  { size, hash }: HubFile,
  signal?: AbortSignal,
): Promise<boolean> {
  if ((await sizeOf(file)) !== size) return false;
  const digest =
    hash.length === GIT_HASH_LENGTH ? createHash('sha1').update(`blob ${size}\0`) : createHash('sha256');
  for await (const chunk of createReadStream(file, { signal, highWaterMark: 2 ** 20 })) {
    digest.update(chunk as Buffer);
  }
  return digest.digest('hex') === hash;
}
