import { createHash } from 'node:crypto';
import { mkdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import envPaths from 'env-paths';
import type { z } from 'zod';
import { writeWhole } from './files/write-whole';

/** Entries quote the traces. */
const OWNER_ONLY = 0o700;

export function defaultCacheFolder(): string {
  return process.env.STEPLINT_CACHE_DIR || envPaths('steplint', { suffix: '' }).cache;
}

/** JSON on disk, one file an entry, named by a hash of its key. */
export class DiskCache<Entry> {
  readonly #folder: string;
  readonly #schema: z.ZodType<Entry>;

  constructor(folder: string, schema: z.ZodType<Entry>) {
    this.#folder = folder;
    this.#schema = schema;
  }

  /** An entry that is damaged, or from another version, is a miss. */
  async get(key: string): Promise<Entry | null> {
    try {
      return this.#schema.parse(JSON.parse(await readFile(this.#fileOf(key), 'utf8')));
    } catch {
      return null;
    }
  }

  async put(key: string, entry: object): Promise<void> {
    const file = this.#fileOf(key);
    await mkdir(path.dirname(file), { recursive: true, mode: OWNER_ONLY });
    await writeWhole(file, JSON.stringify(entry), { fsync: false });
  }

  #fileOf(key: string): string {
    const hash = createHash('sha256').update(key).digest('hex');
    return path.join(this.#folder, hash.slice(0, 2), `${hash.slice(2)}.json`);
  }
}
