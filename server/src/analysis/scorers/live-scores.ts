import { wordsOf } from '../../core/trace/identity';
import type { Reasoning } from '../../core/trace/trace';
import type { Scorer, ScorerInput, StepScore, TraceScores } from '../../core/verdict/scorer';
import { shortHash } from '../../models/store/source';
import type { Cache, Key } from '../cache';

interface KnownStep {
  readonly step: StepScore;
  /** What its scorer said of how to read its scores. */
  readonly scale: Pick<TraceScores, 'thresholds' | 'isUncalibrated'>;
}

const STEP_BYTES = 200;

/** Answers at once: with what a slow scorer has said so far, and with a quick one's scores for the rest. */
export class LiveScores implements Scorer {
  readonly id: string;
  readonly #quick: Scorer;
  readonly #cache: Cache;

  constructor(id: string, quick: Scorer, cache: Cache) {
    this.id = id;
    this.#quick = quick;
    this.#cache = cache;
  }

  async score(inputs: readonly ScorerInput[], signal?: AbortSignal): Promise<TraceScores[]> {
    const standIns = await this.#quick.score(inputs, signal);
    return inputs.flatMap(({ reasoning }, index) => {
      const standIn = standIns[index];
      return standIn ? this.#best(reasoning, standIn) : [];
    });
  }

  /** The slow scorer, with all that it says noted here. */
  listeningTo(slow: Scorer, onNews: () => void): Scorer {
    const scoreOne = async (input: ScorerInput, signal?: AbortSignal): Promise<TraceScores[]> => {
      const { whole, prefixes } = keysOf(input.reasoning);
      const note = ({ steps, thresholds, isUncalibrated }: TraceScores): void => {
        const scale = { thresholds, isUncalibrated };
        steps.forEach((step, at) => this.#cache.set(prefixes[at] ?? '', [this], { step, scale }, STEP_BYTES));
      };
      const known = this.#cache.get(whole, [this]);
      const results = known
        ? [known]
        : await slow.score([input], signal, (_, soFar) => {
            note(soFar);
            onNews();
          });
      for (const scores of results) {
        note(scores);
        this.#cache.set(whole, [this], scores, STEP_BYTES * prefixes.length);
      }
      return results;
    };
    return {
      id: this.id,
      score: async (inputs, signal) =>
        (await Promise.all(inputs.map((input) => scoreOne(input, signal)))).flat(),
    };
  }

  #best(reasoning: Reasoning, standIn: TraceScores): TraceScores {
    const { whole, prefixes } = keysOf(reasoning);
    const finished = this.#cache.get(whole, [this]);
    if (finished) return finished;
    if (reasoning.steps.length === 0) return standIn;
    const known = prefixes.map((prefix) => this.#cache.get(prefix, [this]));
    const steps = standIn.steps.map((step, at): StepScore => known[at]?.step ?? { ...step, isStandIn: true });
    return { ...standIn, ...known[0]?.scale, steps, isStandIn: true };
  }
}

/** A step's key is the text up to its end, so that an edit leaves the scores before it in place. */
function keysOf(reasoning: Reasoning): { whole: Key<TraceScores>; prefixes: Key<KnownStep>[] } {
  let key = '';
  const [, ...prefixes] = wordsOf(reasoning).map((part) => `step ${(key = shortHash([key, part]))}`);
  return { whole: `scores ${shortHash([key, reasoning.answer?.text])}`, prefixes };
}
