import { randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { appendFile, type FileHandle, open, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { reasonOf } from '../../runtime/reason';

const CHANGED_MEANWHILE = 'The file is being written to. Save again once it is still.';
/** Blank lines mean nothing between records. */
const FILLER = '\n';

/**
 * Replaces `before`, which must lie at `start`, in a file of any size. It works in place: a program that is
 * appending to the file would go on writing to the old one if we renamed a new file over it.
 */
export async function replaceBytes(
  path: string,
  start: number,
  before: Buffer,
  after: Buffer,
): Promise<void> {
  const file = await open(path, 'r+');
  try {
    const { buffer } = await file.read(Buffer.alloc(before.length), 0, before.length, start);
    if (!buffer.equals(before)) throw new Error(CHANGED_MEANWHILE);
    if (after.length === before.length) await overwrite(path, start, [after]);
    else await rewriteFrom(file, path, start, before.length, after);
  } finally {
    await file.close();
  }
}

/** The new end of the file is written beside it first, so that a crash or a full disk loses nothing. */
async function rewriteFrom(
  file: FileHandle,
  path: string,
  start: number,
  length: number,
  after: Buffer,
): Promise<void> {
  const { size, mtimeMs, mode } = await file.stat();
  const growth = after.length - length;
  const spare = `${path}.from-byte-${start}.${randomUUID().slice(0, 8)}.tmp`;
  try {
    await pipeline(
      async function* () {
        yield after;
        yield* createReadStream(path, { start: start + length });
      },
      createWriteStream(spare, { mode, flush: true }),
    );
    const now = await file.stat();
    if (now.size !== size || now.mtimeMs !== mtimeMs) throw new Error(CHANGED_MEANWHILE);
    // With the room claimed first, whatever is appended from now on lands beyond it.
    if (growth > 0) await appendFile(path, FILLER.repeat(growth));
  } catch (error) {
    await rm(spare, { force: true });
    throw error;
  }
  try {
    await overwrite(path, start, createReadStream(spare));
    if (growth < 0 && (await file.stat()).size === size) await file.truncate(size + growth);
    else if (growth < 0) await overwrite(path, size + growth, [Buffer.from(FILLER.repeat(-growth))]);
  } catch (cause) {
    throw new Error(`${reasonOf(cause)} What the file should hold from byte ${start} on is in ${spare}.`, {
      cause,
    });
  }
  await rm(spare);
}

/** Unlike a single write, a stream does not take part of the bytes for all of them. */
function overwrite(
  path: string,
  start: number,
  content: Iterable<Buffer> | AsyncIterable<Buffer>,
): Promise<void> {
  return pipeline(content, createWriteStream(path, { flags: 'r+', start, flush: true }));
}
