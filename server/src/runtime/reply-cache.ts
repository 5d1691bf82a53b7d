import path from 'node:path';
import { z } from 'zod';
import type { ChatReply } from '../protocol/chat';
import { DiskCache } from './disk-cache';
import { reasonOf } from './reason';

const VERSION = 1;

const chance = z.object({ token: z.string(), logprob: z.number() });

const entrySchema = z.object({
  version: z.literal(VERSION),
  text: z.string(),
  thinking: z.string().optional(),
  isCutOff: z.boolean().optional(),
  tokens: z.array(chance.extend({ rivals: z.array(chance) })).optional(),
});

/** Judges' replies on disk, by what was asked and of whom. */
export class ReplyCache {
  readonly #entries: DiskCache<ChatReply>;
  #failure: string | null = null;

  constructor(cacheFolder: string) {
    this.#entries = new DiskCache(path.resolve(cacheFolder, 'replies'), entrySchema);
  }

  /** Why a reply could not be kept. The critique goes on without it. */
  get failure(): string | null {
    return this.#failure;
  }

  get(key: string): Promise<ChatReply | null> {
    return this.#entries.get(key);
  }

  async put(key: string, { text, thinking, isCutOff, tokens }: ChatReply): Promise<void> {
    try {
      await this.#entries.put(key, { version: VERSION, text, thinking, isCutOff, tokens });
    } catch (error) {
      this.#failure = `Replies could not be cached, so another run will ask again: ${reasonOf(error)}`;
    }
  }
}
