import type { Scorer, ScorerInput } from '../../server/src/adapters/library/index';

/** Gives every step the score that `scoreOf` picks for its text, and remembers what it was shown. */
export function fakeScorer(scoreOf: (text: string) => number = () => 0.9): Scorer & { seen: ScorerInput[] } {
  const seen: ScorerInput[] = [];
  return {
    id: 'fake',
    seen,
    async score(inputs) {
      seen.push(...inputs);
      return inputs.map(({ reasoning }) => ({
        steps: reasoning.steps.map(({ text }) => ({ score: scoreOf(text), reasons: [], note: null })),
        sound: null,
      }));
    },
  };
}
