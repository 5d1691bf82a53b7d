import { createReadStream } from 'node:fs';
import { appendFile, open, stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { readBytes } from '../../formats/files/file-bytes';
import { writeWhole, type WriteOptions } from './write-whole';
import { isOpenForWriting, STILL_WRITTEN, waitForLateWriters } from './writers';

export interface ByteEdit {
  readonly start: number;
  /** What must lie there now. */
  readonly before: Buffer;
  readonly after: Buffer;
}

export const CHANGED_MEANWHILE = 'The file changed meanwhile, so it was left as it is.';

/** Edits a file of any size, whole or not at all, and loses nothing that another program appends to it. */
export async function replaceBytes(
  file: string,
  { start, before, after }: ByteEdit,
  options: Pick<WriteOptions, 'quotes'> = {},
): Promise<void> {
  const { ino, size, mtimeMs } = await stat(file);
  const end = start + before.length;
  if (!(await readBytes(file, { start, end })).equals(before)) throw new Error(CHANGED_MEANWHILE);
  async function* content(): AsyncGenerator<Uint8Array> {
    if (start > 0) yield* createReadStream(file, { end: start - 1 });
    yield after;
    if (end < size) yield* createReadStream(file, { start: end, end: size - 1 });
  }
  const beforeReplacing = async (): Promise<void> => {
    if (await isOpenForWriting(file)) throw new Error(STILL_WRITTEN);
    const now = await stat(file);
    if (now.ino !== ino || now.size !== size || now.mtimeMs !== mtimeMs) throw new Error(CHANGED_MEANWHILE);
  };
  // Windows would not replace a file that we hold open.
  const old = process.platform === 'win32' ? null : await open(file);
  try {
    await writeWhole(file, content, { ...options, beforeReplacing });
    if (!old) return;
    // What came between the last look and the replacement went to the old file.
    await waitForLateWriters(file);
    const late = await buffer(old.createReadStream({ start: size, autoClose: false }));
    if (late.length > 0) await appendFile(file, late, { flush: true });
  } finally {
    await old?.close();
  }
}
