import { createWriteStream, type Stats } from 'node:fs';
import { access, constants, mkdir, readlink, realpath, stat } from 'node:fs/promises';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import writeFileAtomic from 'write-file-atomic';
import { retry } from '../../models/retry';

export type Content = string | AsyncIterable<Uint8Array | string> | Iterable<Uint8Array | string>;

export interface WriteOptions {
  /** The files that the content quotes. Whoever may not read one of them may not read this. */
  readonly quotes?: readonly string[];
  /** Runs once the content is on the disk. If it rejects, the file stays as it was. */
  readonly beforeReplacing?: () => Promise<void>;
  readonly fsync?: boolean;
}

const [GROUP, OTHERS] = [0o070, 0o007];
const READ_BY_ANYONE = 0o444;
const USUAL_MODE = 0o644;

const CAUSES = new Map([
  ['ENOSPC', 'the disk is full'],
  ['EDQUOT', 'your disk quota is used up'],
  ['EFBIG', 'it is larger than the system allows'],
  ['EACCES', 'permission is denied'],
  ['EROFS', 'the disk is read-only'],
  ['ENOTDIR', 'a part of its path is not a folder'],
  ['EEXIST', 'a part of its path is not a folder'],
]);

/** Windows refuses to replace a file while an indexer, a virus scanner or any other program has it open. */
const HELD_OPEN = ['EPERM', 'EACCES', 'EBUSY'];
const ATTEMPTS_IF_HELD = 6;
const FIRST_WAIT_MS = 50;

export const READ_ONLY = 'The file is read-only.';

const ANY_WRITE_PERMISSION = 0o222;

/**
 * Gives the file all of the content or leaves it as it was. Its mode, its owner and any symbolic link stay, and a
 * missing folder is made. A stream can be read only once, so give a function that makes it if you can.
 */
export async function writeWhole(
  file: string,
  content: Content | (() => Content),
  options: WriteOptions = {},
): Promise<void> {
  const { quotes = [], beforeReplacing, fsync = true } = options;
  try {
    const target = await linkTarget(file);
    const existing = await stat(target).catch(() => null);
    if (existing && !existing.isFile()) throw new Error(`${file} is not a regular file.`);
    // Its own permissions would not keep it from being replaced.
    if (existing && !(await isWritable(target))) throw new Error(READ_ONLY);
    await mkdir(path.dirname(target), { recursive: true });
    // The library's own write does not notice when a full disk takes only part of the text. It awaits this one.
    const tmpfileCreated = async (temporary: string): Promise<void> => {
      const made = typeof content === 'function' ? content() : content;
      const chunks = typeof made === 'string' ? [made] : made;
      await pipeline(chunks, createWriteStream(temporary, { flush: fsync }));
      await beforeReplacing?.();
    };
    const atomically = { fsync, mode: await modeFor(existing, quotes), tmpfileCreated };
    const canRepeat = typeof content !== 'object' || Array.isArray(content);
    await retry(() => writeFileAtomic(target, '', atomically), {
      attemptsFor: (error) => (canRepeat && isHeldOpen(error) ? ATTEMPTS_IF_HELD : 1),
      firstWaitMs: FIRST_WAIT_MS,
    });
  } catch (error) {
    const cause = isHeldOpen(error)
      ? 'another program has it open, or you may not replace it'
      : CAUSES.get((error as NodeJS.ErrnoException).code ?? '');
    throw cause ? new Error(`${file} was not written: ${cause}.`, { cause: error }) : error;
  }
}

function isHeldOpen(error: unknown): boolean {
  const { syscall, code = '' } = error as NodeJS.ErrnoException;
  return syscall === 'rename' && HELD_OPEN.includes(code);
}

/** The superuser may write to any file, but one without write permission is still meant to be left alone. */
export async function isWritable(file: string): Promise<boolean> {
  const mayWrite = await access(file, constants.W_OK).then(
    () => true,
    () => false,
  );
  return mayWrite && ((await stat(file)).mode & ANY_WRITE_PERMISSION) !== 0;
}

/** The permissions of those who may not read the file: its group's, everyone else's, both or none. */
export async function barredFrom(file: string): Promise<number> {
  const { mode } = await stat(file).catch(() => ({ mode: USUAL_MODE }));
  return [GROUP, OTHERS].reduce((bits, who) => (mode & who & READ_BY_ANYONE ? bits : bits | who), 0);
}

/** Undefined keeps an old file's mode, and leaves a new one's to the umask. */
async function modeFor(existing: Stats | null, quotes: readonly string[]): Promise<number | undefined> {
  const barred = (await Promise.all(quotes.map(barredFrom))).reduce((all, bits) => all | bits, 0);
  return barred === 0 ? undefined : (existing?.mode ?? USUAL_MODE) & ~barred;
}

/** A link may lead to a file that is yet to be made. */
async function linkTarget(file: string): Promise<string> {
  try {
    return await realpath(file);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    const next = await readlink(file).catch(() => null);
    return next === null ? file : linkTarget(path.resolve(await realpath(path.dirname(file)), next));
  }
}
