import { LRUCache } from 'lru-cache';
import { shortHash } from '../models/store/source';
import type { Scorer, ScorerInput, StepScore, TraceScores } from '../core/verdict/scorer';
import type { Reasoning } from '../core/trace/trace';
import { wordsOf } from './score-cache';

interface KnownStep {
  readonly step: StepScore;
  /** What its scorer said of how to read its scores. */
  readonly scale: Pick<TraceScores, 'thresholds' | 'isUncalibrated'>;
}

const MOST_TRACES = 2000;
const MOST_STEPS = 50_000;

/** Answers at once: with what a slow scorer has said so far, and with a quick one's scores for the rest. */
export class LiveScores implements Scorer {
  readonly id: string;
  readonly #quick: Scorer;
  readonly #traces = new LRUCache<string, TraceScores>({ max: MOST_TRACES });
  /** By the text up to the step's end, so that an edit leaves the scores before it in place. */
  readonly #steps = new LRUCache<string, KnownStep>({ max: MOST_STEPS });

  constructor(id: string, quick: Scorer) {
    this.id = id;
    this.#quick = quick;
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
      const note = ({ steps, thresholds, isUncalibrated }: TraceScores): void =>
        steps.forEach((step, at) =>
          this.#steps.set(prefixes[at] ?? '', { step, scale: { thresholds, isUncalibrated } }),
        );
      const known = this.#traces.get(whole);
      const results = known
        ? [known]
        : await slow.score([input], signal, (_, soFar) => {
            note(soFar);
            onNews();
          });
      for (const scores of results) {
        note(scores);
        this.#traces.set(whole, scores);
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
    const finished = this.#traces.get(whole);
    if (finished) return finished;
    if (reasoning.steps.length === 0) return standIn;
    const known = prefixes.map((prefix) => this.#steps.get(prefix));
    const steps = standIn.steps.map((step, at): StepScore => known[at]?.step ?? { ...step, isStandIn: true });
    return { ...standIn, ...known[0]?.scale, steps, isStandIn: true };
  }
}

function keysOf(reasoning: Reasoning): { whole: string; prefixes: string[] } {
  let key = '';
  const [, ...prefixes] = wordsOf(reasoning).map((part) => (key = shortHash([key, part])));
  return { whole: shortHash([key, reasoning.answer?.text]), prefixes };
}
