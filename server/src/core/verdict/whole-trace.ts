import type { Aggregate } from '../../protocol/report';
import type { TraceScores } from './scorer';
import { EVEN_ODDS } from './limits';
import { stands, type WeighedStep } from './weighed-steps';

interface StandingScore {
  readonly index: number;
  readonly score: number;
}

/** Without a probability for the whole trace, `calibrated` is the minimum, which does not punish length. */
export function traceScore(
  steps: readonly WeighedStep[],
  sound: number | null,
  aggregate: Aggregate,
): number | null {
  const scores = steps.flatMap(({ score }) => score ?? []);
  if (aggregate !== 'calibrated') return combineScores(scores, aggregate);
  return scores.length === 0 ? null : (sound ?? lowest(standingScores(steps))?.score ?? null);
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
  const { index, chance } = likeliestFirstError(standing);
  return chance > thresholds.guess * sound ** thresholds.soundWeight ? index : null;
}

export function weakestStep(steps: readonly WeighedStep[]): number | null {
  return lowest(standingScores(steps))?.index ?? null;
}

/** A step is the first error if it is wrong and every step before it is sound. */
function likeliestFirstError(steps: readonly StandingScore[]): { index: number | null; chance: number } {
  let likeliest: { index: number | null; chance: number } = { index: null, chance: 0 };
  let soundSoFar = 1;
  for (const { index, score } of steps) {
    const chance = soundSoFar * (1 - score);
    if (chance > likeliest.chance) likeliest = { index, chance };
    soundSoFar *= score;
  }
  return likeliest;
}

function standingScores(steps: readonly WeighedStep[]): StandingScore[] {
  return steps.flatMap((step, index) =>
    step.score !== null && stands(step) ? [{ index, score: step.score }] : [],
  );
}

function lowest(steps: readonly StandingScore[]): StandingScore | null {
  return steps.reduce<StandingScore | null>(
    (least, step) => (least && least.score <= step.score ? least : step),
    null,
  );
}
