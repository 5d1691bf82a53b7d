import type { Suspect } from '../../protocol/report';
import { sum } from '../statistics/statistics';
import { EVEN_ODDS, MAX_SUSPECTS } from './limits';
import type { TraceScores } from './scorer';
import { isPassed, isRuledWrong, stands, type WeighedStep } from './weighed-steps';

interface Candidate {
  readonly step: number;
  readonly score: number;
}

/** The scorer's best guess, among the steps that no judge has passed; null if the trace is likelier clean. */
export function guessFirstError(
  steps: readonly WeighedStep[],
  { sound, thresholds }: Pick<TraceScores, 'sound' | 'thresholds'>,
  limit?: number,
): number | null {
  const open = openSteps(steps);
  if (limit !== undefined || sound === null || !thresholds)
    return open.find(({ score }) => score < (limit ?? EVEN_ODDS))?.step ?? null;
  const [likeliest] = likeliestFirst(chancesOf(open));
  const isLikely = likeliest && likeliest.probability > thresholds.guess * sound ** thresholds.soundWeight;
  return isLikely ? likeliest.step : null;
}

/** The candidates for the first error, led by the one that the evidence names. */
export function suspectsOf(
  steps: readonly WeighedStep[],
  firstError: number | null,
  sound: number | null,
): Suspect[] {
  const open = openSteps(withLastingDoubts(steps, sound));
  const chances = chancesOf(open.length > 0 ? open : lastResorts(steps));
  const others = likeliestFirst(chances.filter(({ step }) => step !== firstError));
  const [named, lead] = [chances.find(({ step }) => step === firstError), steps[firstError ?? -1]];
  if (!named || !lead) return others.slice(0, MAX_SUSPECTS);
  // Weaker evidence never overrules a proof or a judge, however many small doubts come before it.
  const earlier = isRuledWrong(lead) ? others.filter(({ step }) => step < named.step) : [];
  const probability = Math.max(named.probability, others[0]?.probability ?? 0, totalOf(earlier));
  const total = Math.max(1, probability + totalOf(others));
  return [{ ...named, probability }, ...others.filter((each) => each.probability > 0)]
    .slice(0, MAX_SUSPECTS)
    .map((each) => ({ ...each, probability: each.probability / total }));
}

/** The first of those with the lowest score. */
export function weakestStep(steps: readonly WeighedStep[]): number | null {
  return candidates(steps, ({ score }) => score).sort((a, b) => a.score - b.score)[0]?.step ?? null;
}

/**
 * Long thinking takes most of its slips back, so its trace scores higher than its steps together. Unless the steps'
 * doubts shrink to match, the first few steps use up all the blame.
 */
function withLastingDoubts(steps: readonly WeighedStep[], sound: number | null): readonly WeighedStep[] {
  const lasting = Math.log(sound ?? 0) / sum(steps.map(({ estimate }) => Math.log(estimate ?? 1)));
  if (!(lasting > 0 && lasting < 1)) return steps;
  return steps.map((step) =>
    step.decidedBy === 'scorer' && step.score !== null ? { ...step, score: step.score ** lasting } : step,
  );
}

function openSteps(steps: readonly WeighedStep[]): Candidate[] {
  return candidates(steps, (step) =>
    isPassed(step) || (step.claimsNothing && step.decidedBy === 'scorer') ? null : step.score,
  );
}

/** If the answer is wrong although every scored step has passed: those that the judge failed on, or the scorer's doubts. */
function lastResorts(steps: readonly WeighedStep[]): Candidate[] {
  const unjudged = steps.some(isPassed)
    ? candidates(steps, ({ isUnjudged }) => (isUnjudged ? EVEN_ODDS : null))
    : [];
  return unjudged.length > 0 ? unjudged : candidates(steps, (step) => step.estimate ?? step.score);
}

function candidates(
  steps: readonly WeighedStep[],
  scoreOf: (step: WeighedStep) => number | null,
): Candidate[] {
  return steps.flatMap((each, step) => {
    const score = stands(each) ? scoreOf(each) : null;
    return score === null ? [] : { step, score };
  });
}

/** A step is the first error if it is wrong and every step before it is sound. */
function chancesOf(steps: readonly Candidate[]): Suspect[] {
  let soundSoFar = 1;
  return steps.map(({ step, score }) => {
    const probability = soundSoFar * (1 - score);
    soundSoFar *= score;
    return { step, probability };
  });
}

function likeliestFirst(chances: readonly Suspect[]): Suspect[] {
  return chances.toSorted((a, b) => b.probability - a.probability);
}

function totalOf(chances: readonly Suspect[]): number {
  return sum(chances.map(({ probability }) => probability));
}
