import type { Aggregate } from '../../protocol/report';
import type { TraceScores } from './scorer';
import { EVEN_ODDS } from './limits';
import { stands, type WeighedStep } from './weighed-steps';

/** Without a probability for the whole trace, `calibrated` is the minimum, which does not punish length. */
export function traceScore(
  steps: readonly WeighedStep[],
  sound: number | null,
  aggregate: Aggregate,
): number | null {
  const scores = steps.flatMap(({ score }) => score ?? []);
  if (aggregate !== 'calibrated') return combineScores(scores, aggregate);
  const standing = standingScores(steps).map(({ score }) => score);
  return scores.length === 0 ? null : (sound ?? combineScores(standing, 'min'));
}

export function combineScores(
  scores: readonly number[],
  aggregate: Exclude<Aggregate, 'calibrated'>,
): number | null {
  if (scores.length === 0) return null;
  switch (aggregate) {
    case 'product':
      return scores.reduce((product, score) => product * score);
    case 'min':
      return scores.reduce((least, score) => Math.min(least, score));
    case 'last':
      return scores.at(-1) ?? null;
  }
}

export function guessFirstError(
  steps: readonly WeighedStep[],
  { sound, thresholds }: TraceScores,
  limit?: number,
): number | null {
  const standing = standingScores(steps);
  if (limit !== undefined || sound === null || !thresholds)
    return standing.find(({ score }) => score < (limit ?? EVEN_ODDS))?.index ?? null;
  // A step is the first error if it is wrong and every step before it is sound.
  let likeliest: { index: number | null; chance: number } = { index: null, chance: 0 };
  let soundSoFar = 1;
  for (const { index, score } of standing) {
    const chance = soundSoFar * (1 - score);
    if (chance > likeliest.chance) likeliest = { index, chance };
    soundSoFar *= score;
  }
  return likeliest.chance > thresholds.guess * sound ** thresholds.soundWeight ? likeliest.index : null;
}

/** The first of those with the lowest score. */
export function weakestStep(steps: readonly WeighedStep[]): number | null {
  return standingScores(steps).sort((a, b) => a.score - b.score)[0]?.index ?? null;
}

function standingScores(steps: readonly WeighedStep[]): { index: number; score: number }[] {
  return steps.flatMap((step, index) =>
    step.score !== null && stands(step) ? { index, score: step.score } : [],
  );
}
