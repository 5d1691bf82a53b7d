import path from 'node:path';
import { z } from 'zod';
import type { ChatReply } from '../protocol/chat';
import { DiskCache } from './disk-cache';
import { reasonOf } from '../core/errors';

const VERSION = 2;
/** Where a server does not say which weights it serves, they may change unseen. */
const UNPINNED_LIFE_MS = 7 * 24 * 3_600_000;

const chance = z.object({ token: z.string(), logprob: z.number() });

const entrySchema = z.object({
  version: z.literal(VERSION),
  revision: z.string().nullable(),
  text: z.string(),
  thinking: z.string().optional(),
  isCutOff: z.boolean().optional(),
  tokens: z.array(chance.extend({ rivals: z.array(chance) })).optional(),
});

/** Judges' replies on disk, by what was asked and of whom. */
export class ReplyCache {
  readonly #entries: DiskCache<z.infer<typeof entrySchema>>;
  #failure: string | null = null;

  constructor(cacheFolder: string) {
    this.#entries = new DiskCache(path.resolve(cacheFolder, 'replies'), entrySchema);
  }

  /** Why a reply could not be kept. The critique goes on without it. */
  get failure(): string | null {
    return this.#failure;
  }

  async get(key: string, revision: string | null): Promise<ChatReply | null> {
    const entry = await this.#entries.get(key, revision === null ? UNPINNED_LIFE_MS : Infinity);
    return revision === null || entry?.revision === revision ? entry : null;
  }

  /** One that cannot be deleted expires. */
  async delete(key: string): Promise<void> {
    await this.#entries.delete(key).catch(() => null);
  }

  async put(
    key: string,
    revision: string | null,
    { text, thinking, isCutOff, tokens }: ChatReply,
  ): Promise<void> {
    try {
      await this.#entries.put(key, { version: VERSION, revision, text, thinking, isCutOff, tokens });
    } catch (error) {
      this.#failure = `Replies could not be cached, so another run will ask again: ${reasonOf(error)}`;
    }
  }
}
