import PQueue from 'p-queue';
import { DEATH_WINDOW_MS } from '../onnx/model-client';
import type { Scorer } from '../../core/verdict/scorer';

const MOST_FAILURES_IN_A_ROW = 4;

/** Each try at a model that cannot run costs a process and a load, so one that keeps failing is left alone for a while. */
export function withCircuitBreaker(scorer: Scorer): Scorer {
  const queue = new PQueue({ concurrency: 1 });
  let failures: { readonly error: unknown; readonly time: number }[] = [];
  const attempt: Scorer['score'] = async (inputs, signal, onSteps) => {
    const last = failures.length >= MOST_FAILURES_IN_A_ROW ? failures.at(-1) : undefined;
    if (last && Date.now() - last.time < DEATH_WINDOW_MS) throw last.error;
    try {
      const scores = await scorer.score(inputs, signal, onSteps);
      failures = [];
      return scores;
    } catch (error) {
      if (!signal?.aborted) failures.push({ error, time: Date.now() });
      throw error;
    }
  };
  return {
    id: scorer.id,
    score: (inputs, signal, onSteps) => queue.add(() => attempt(inputs, signal, onSteps), { signal }),
  };
}
