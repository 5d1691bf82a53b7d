import type { Thresholds, TraceScores } from './scorer';
import { combineScores } from './trace-score';

/** A straight line through log-odds (Platt scaling). A rising one never changes which score is higher. */
export interface Curve {
  readonly slope: number;
  readonly intercept: number;
}

/** What a user's labels have shown one scorer's scores to mean. */
export interface Calibration {
  readonly step: Curve;
  readonly trace: Curve;
  readonly thresholds: Thresholds;
}

/** Scores of exactly 0 and 1 have no log-odds. */
const NEAREST_TO_CERTAIN = 1e-6;

/** Comes before the proofs have their say, so no calibration can lift a step that is proved wrong. */
export function calibrated(scores: TraceScores, { step, trace, ...fitted }: Calibration): TraceScores {
  // The same steps earn a tick as before, since the curve keeps their order.
  const tick = scores.thresholds?.tick;
  const thresholds = { ...fitted.thresholds, ...(tick !== undefined && { tick: along(step, tick) }) };
  const steps = scores.steps.map((scored) =>
    scored.score === null || scored.isStandIn ? scored : { ...scored, score: along(step, scored.score) },
  );
  // Until the scorer has reached every step, the trace's own figures are the stand-in's.
  if (steps[0]?.isStandIn) return { ...scores, steps };
  if (scores.isStandIn) return { ...scores, steps, thresholds, isUncalibrated: false };
  const raw = rawSoundness(scores);
  const sound = raw === null ? null : along(trace, raw);
  const { noTraceScore, isSupport } = scores;
  return { steps, sound, noTraceScore, isSupport, thresholds, isUserCalibrated: true };
}

/** The scorer's own probability for the whole trace, else its lowest score. */
export function rawSoundness({ sound, steps }: TraceScores): number | null {
  const scores = steps.flatMap(({ score }) => score ?? []);
  return sound ?? combineScores(scores, 'min');
}

export function logOdds(score: number): number {
  const within = Math.min(Math.max(score, NEAREST_TO_CERTAIN), 1 - NEAREST_TO_CERTAIN);
  return Math.log(within / (1 - within));
}

/** What is no probability stays as it is, so that the scorer's failure is still seen. */
export function along({ slope, intercept }: Curve, score: number): number {
  return score >= 0 && score <= 1 ? 1 / (1 + Math.exp(-(slope * logOdds(score) + intercept))) : score;
}
