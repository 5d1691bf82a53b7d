import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { sentenceSteps } from '../../../core/trace/passages';
import type { Reasoning } from '../../../core/trace/trace';
import type { Scorer, StepScore } from '../../../core/verdict/scorer';
import { byKindOfTrace, GUESS } from './head';

const lineSchema = z.object({ weights: z.record(z.string(), z.number()), bias: z.number() });

/** For each sentence, what can be told without reading it or the passages. */
export function blindRows(reasoning: Reasoning): Record<string, number>[] {
  const lengths = sentenceSteps(reasoning).map((step) => reasoning.steps[step]?.text.length ?? 0);
  const replyLength = lengths.reduce((sum, length) => sum + length, 0);
  return lengths.map((length, position) => ({
    position,
    after: lengths.length - 1 - position,
    length,
    replyLength,
  }));
}

/** The support head's baseline: a line on the logarithms of those counts. */
export function withBlindHead(ofReasoning: Scorer, folder: string): Scorer {
  let loaded: z.infer<typeof lineSchema> | undefined;
  return byKindOfTrace(ofReasoning, async ({ reasoning }) => {
    loaded ??= lineSchema.parse(JSON.parse(await readFile(path.join(folder, 'support-blind.json'), 'utf8')));
    const { weights, bias } = loaded;
    const scores = blindRows(reasoning).map((row) => {
      const odds = Object.entries(row).reduce(
        (sum, [name, count]) => sum + (weights[name] ?? NaN) * Math.log1p(count),
        bias,
      );
      return 1 / (1 + Math.exp(odds));
    });
    const byStep = new Map(sentenceSteps(reasoning).map((step, at) => [step, scores[at]]));
    return {
      steps: reasoning.steps.map((_, step): StepScore => ({
        score: byStep.get(step) ?? null,
        reasons: [],
        note: null,
      })),
      sound: scores.reduce((product, score) => product * score, 1),
      thresholds: { ...GUESS, warning: 0 },
      isSupport: true,
    };
  });
}
