import { mkdir, readFile, rm, stat, utimes } from 'node:fs/promises';
import path from 'node:path';
import { glob } from 'tinyglobby';
import type { z } from 'zod';
import { digestOf } from '../core/trace/identity';
import { reasonOf } from '../core/errors';
import { writeWhole } from '../workspace/files/write-whole';

/** Entries quote the traces. */
const OWNER_ONLY = 0o700;
const MOST_BYTES = 512 * 2 ** 20;
const LIFE_MS = 30 * 24 * 3_600_000;
/** What even the smallest file takes on a disk. */
const BLOCK_BYTES = 4096;
/** A sweep looks at every entry, so it waits until this share of the room has been written, or an hour has passed. */
const SHARE_BETWEEN_SWEEPS = 0.1;
const MS_BETWEEN_SWEEPS = 3_600_000;

/** JSON on disk, one file an entry, named by a hash of its key. The oldest entries make room for new ones. */
export class DiskCache<Entry> {
  readonly #folder: string;
  readonly #schema: z.ZodType<Entry>;
  readonly #mostBytes: number;
  #bytesSinceSweep = 0;
  /** Why an entry could not be written. That costs only time, so the work goes on without it. */
  failure: string | null = null;

  constructor(folder: string, schema: z.ZodType<Entry>, mostBytes = MOST_BYTES) {
    this.#folder = folder;
    this.#schema = schema;
    this.#mostBytes = mostBytes;
  }

  /** An entry that is too old, damaged, or from another version, is a miss. */
  async get(key: string, lifeMs = LIFE_MS): Promise<Entry | null> {
    const file = this.#fileOf(key);
    try {
      if (Date.now() - (await stat(file)).mtimeMs > Math.min(lifeMs, LIFE_MS)) return null;
      return this.#schema.parse(JSON.parse(await readFile(file, 'utf8')));
    } catch {
      return null;
    }
  }

  async put(key: string, entry: object): Promise<void> {
    await this.#write(this.#fileOf(key), JSON.stringify(entry)).catch((error: unknown) => {
      this.failure = reasonOf(error);
    });
  }

  /** One that cannot be deleted expires. */
  async delete(key: string): Promise<void> {
    await rm(this.#fileOf(key), { force: true }).catch(() => null);
  }

  async #write(file: string, text: string): Promise<void> {
    await mkdir(path.dirname(file), { recursive: true, mode: OWNER_ONLY });
    await writeWhole(file, text, { fsync: false });
    this.#bytesSinceSweep += onDisk(Buffer.byteLength(text));
    // The folder's own time tells every process when it was last swept.
    const isDue = Date.now() - (await stat(this.#folder)).mtimeMs > MS_BETWEEN_SWEEPS;
    if (!isDue && this.#bytesSinceSweep < SHARE_BETWEEN_SWEEPS * this.#mostBytes) return;
    this.#bytesSinceSweep = 0;
    await utimes(this.#folder, new Date(), new Date());
    await this.#sweep();
  }

  /** Leaves room for what is written until the next sweep. */
  async #sweep(): Promise<void> {
    const options = { cwd: this.#folder, absolute: true, followSymbolicLinks: false };
    const entries: { file: string; size: number; mtimeMs: number }[] = [];
    for (const file of await glob('[0-9a-f][0-9a-f]/*.json*', options)) {
      // Another process may sweep at the same time.
      const stats = await stat(file).catch(() => null);
      if (stats) entries.push({ file, size: stats.size, mtimeMs: stats.mtimeMs });
    }
    let room = (1 - SHARE_BETWEEN_SWEEPS) * this.#mostBytes;
    for (const { file, size, mtimeMs } of entries.sort((a, b) => b.mtimeMs - a.mtimeMs)) {
      room -= onDisk(size);
      if (room < 0 || Date.now() - mtimeMs > LIFE_MS) await rm(file, { force: true });
    }
  }

  #fileOf(key: string): string {
    const hash = digestOf(key).toString('hex');
    return path.join(this.#folder, hash.slice(0, 2), `${hash.slice(2)}.json`);
  }
}

function onDisk(bytes: number): number {
  return Math.ceil(bytes / BLOCK_BYTES) * BLOCK_BYTES;
}
