import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { StepScore } from '../../../core/verdict/scorer';
import type { TextTokenizer } from '../convert/tokenizer';
import type { Decoder } from './decoder';
import type { Activations } from '../activations';
import { encodeTrace, type StepsToScore } from '../convert/recipes';
import { windowsOver, type Window } from './windows';

const REMEMBERED_STEPS = 50_000;

/** Scores steps with a reward model, in its own process. */
export class StepScorer {
  readonly #decoder: Decoder;
  readonly #tokenizer: TextTokenizer;
  /** The decoder's cache holds one window. This spares it the earlier windows of an edited trace. */
  readonly #known = new LRUCache<string, number>({ max: REMEMBERED_STEPS });

  constructor(decoder: Decoder, tokenizer: TextTokenizer) {
    this.#decoder = decoder;
    this.#tokenizer = tokenizer;
  }

  /** Yields one score for each step, in order. */
  async *score(trace: StepsToScore, signal?: AbortSignal): AsyncGenerator<StepScore> {
    const { recipe, contextTokens } = this.#decoder.manifest;
    for (const window of windowsOver(encodeTrace(recipe, this.#tokenizer, trace), contextTokens)) {
      yield* this.#scoreWindow(window, signal);
    }
  }

  async *#scoreWindow({ segments, notes }: Window, signal?: AbortSignal): AsyncGenerator<StepScore> {
    const hash = createHash('sha256');
    const keys = segments.map((segment) => hash.update(`${segment.join()};`).copy().digest('base64'));
    const firstScored = segments.length - notes.length;
    const activations = this.#decoder.read(segments, signal);
    let read = 0;
    for (const [index, key] of keys.entries()) {
      if (index < firstScored) continue;
      let score = this.#known.get(key);
      for (; score === undefined; read++) {
        const next = await activations.next();
        if (read === index) score = chanceOfGood(next.value as Activations);
      }
      this.#known.set(key, score);
      yield { score, reasons: [], note: notes[index - firstScored] ?? null };
    }
  }
}

function chanceOfGood({ logits }: Activations): number {
  const [bad = NaN, good = NaN] = logits.subarray(-2);
  if (Number.isNaN(bad - good)) throw new Error('The model gave no number. Its weights may be damaged.');
  return 1 / (1 + Math.exp(bad - good));
}
