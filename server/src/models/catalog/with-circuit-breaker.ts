import PQueue from 'p-queue';
import type { Scorer } from '../../core/verdict/scorer';
import { CircuitBreaker } from '../circuit-breaker';

const MOST_FAILURES_IN_A_ROW = 4;

/** Each try at a model that cannot run costs a process and a load, so one that keeps failing is left alone for a while. */
export function withCircuitBreaker(scorer: Scorer): Scorer {
  const queue = new PQueue({ concurrency: 1 });
  const breaker = new CircuitBreaker();
  const attempt: Scorer['score'] = async (inputs, signal, onSteps) => {
    breaker.throwIfOpen();
    try {
      const scores = await scorer.score(inputs, signal, onSteps);
      breaker.succeeded();
      return scores;
    } catch (error) {
      if (!signal?.aborted) breaker.failed(error, MOST_FAILURES_IN_A_ROW);
      throw error;
    }
  };
  return {
    id: scorer.id,
    score: (inputs, signal, onSteps) => queue.add(() => attempt(inputs, signal, onSteps), { signal }),
  };
}
