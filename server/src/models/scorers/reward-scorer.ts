import type { Scorer, StepScore, TraceScores } from '../../core/verdict/scorer';
import type { LanguageModelClient } from '../onnx/language/client';

export interface RewardModel {
  readonly id: string;
  /** The converted model. */
  readonly folder: string;
  /** What follows each step for a TRL model. The default is a line break. */
  readonly separator?: string;
}

/** A public or self-trained reward model. Traces are scored one by one, in the order given. */
export function rewardModelScorer(
  client: LanguageModelClient,
  { id, folder, separator }: RewardModel,
): Scorer {
  const scoresOf = (steps: StepScore[]): TraceScores => ({ steps, sound: null, isUncalibrated: true });
  return {
    id,
    async score(inputs, signal, listener) {
      const scores: TraceScores[] = [];
      for (const [index, { reasoning }] of inputs.entries()) {
        const steps = reasoning.steps.map(({ text }) => text);
        const onSteps = listener && ((soFar: StepScore[]): void => listener(index, scoresOf(soFar)));
        const request = { problem: reasoning.problem?.text ?? '', steps, separator };
        scores.push(scoresOf(await client.score(folder, request, { signal, onSteps })));
      }
      return scores;
    },
  };
}
