import { createHash } from 'node:crypto';
import { mkdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import envPaths from 'env-paths';
import writeFileAtomic from 'write-file-atomic';
import { z } from 'zod';
import type { ChatReply } from '../protocol/chat';
import { reasonOf } from './reason';

const VERSION = 1;
/** Replies quote the traces. */
const OWNER_ONLY = 0o700;

const chance = z.object({ token: z.string(), logprob: z.number() });

const entrySchema = z.object({
  version: z.literal(VERSION),
  text: z.string(),
  thinking: z.string().optional(),
  isCutOff: z.boolean().optional(),
  tokens: z.array(chance.extend({ rivals: z.array(chance) })).optional(),
});

export function defaultCacheFolder(): string {
  return process.env.STEPLINT_CACHE_DIR || envPaths('steplint', { suffix: '' }).cache;
}

/** Judges' replies on disk, one file each, named by a hash of what was asked and of whom. */
export class ReplyCache {
  readonly #folder: string;
  #failure: string | null = null;

  constructor(cacheFolder: string) {
    this.#folder = path.resolve(cacheFolder, 'replies');
  }

  /** Why a reply could not be kept. The critique goes on without it. */
  get failure(): string | null {
    return this.#failure;
  }

  /** An entry that is damaged, or from another version, is a miss. */
  async get(key: string): Promise<ChatReply | null> {
    try {
      return entrySchema.parse(JSON.parse(await readFile(this.#fileOf(key), 'utf8')));
    } catch {
      return null;
    }
  }

  async put(key: string, { text, thinking, isCutOff, tokens }: ChatReply): Promise<void> {
    const file = this.#fileOf(key);
    try {
      await mkdir(path.dirname(file), { recursive: true, mode: OWNER_ONLY });
      await writeFileAtomic(file, JSON.stringify({ version: VERSION, text, thinking, isCutOff, tokens }), {
        fsync: false,
      });
    } catch (error) {
      this.#failure = `Replies could not be cached, so another run will ask again: ${reasonOf(error)}`;
    }
  }

  #fileOf(key: string): string {
    const hash = createHash('sha256').update(key).digest('hex');
    return path.join(this.#folder, hash.slice(0, 2), `${hash.slice(2)}.json`);
  }
}
