import { plainPassage } from '../../server/src/core/text/passage';
import type { Reasoning } from '../../server/src/core/trace/trace';

export function reasoningOf(problem: string | null, steps: readonly string[], answer?: string): Reasoning {
  return {
    context: [],
    problem: problem === null ? null : plainPassage(problem),
    steps: steps.map((text) => ({ ...plainPassage(text), channel: 'reply' })),
    answer: answer === undefined ? null : plainPassage(answer),
  };
}
