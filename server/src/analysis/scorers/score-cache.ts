import path from 'node:path';
import { z } from 'zod';
import { wordsOf } from '../../core/trace/identity';
import type { Scorer, TraceScores } from '../../core/verdict/scorer';
import { defaultCacheFolder } from '../../models/store/cache-folder';
import { shortHash } from '../../models/store/source';
import { DiskCache } from '../disk-cache';

const VERSION = 1;

/** The checksum turns even one changed digit into a miss. */
const entrySchema = z
  .object({ version: z.literal(VERSION), checksum: z.string(), scores: z.custom<TraceScores>() })
  .refine(({ checksum, scores }) => checksum === shortHash(scores));

/** Keeps each trace's scores on disk as soon as it has them. `maker` holds all else that they depend on. */
export function withScoreCache(scorer: Scorer, maker: string, onScored?: (isBusy: boolean) => void): Scorer {
  const cache = new DiskCache(path.resolve(defaultCacheFolder(), 'scores'), entrySchema);
  return {
    id: scorer.id,
    async score(inputs, signal, onSteps) {
      const all: TraceScores[] = [];
      for (const [index, input] of inputs.entries()) {
        const key = JSON.stringify([maker, ...wordsOf(input.reasoning), input.reasoning.answer?.text]);
        const known = (await cache.get(key))?.scores;
        const [scores] = known
          ? [known]
          : await scorer.score([input], signal, (_, soFar) => onSteps?.(index, soFar));
        if (!scores) throw new Error('It left this trace out.');
        all.push(scores);
        onScored?.(all.length < inputs.length);
        if (!known) await cache.put(key, { version: VERSION, checksum: shortHash(scores), scores });
      }
      return all;
    },
  };
}
