import { mean, share, type Prediction } from '../../core/statistics/statistics';
import { assess } from '../../core/verdict/assess';
import { calibrated, rawSoundness, type Calibration } from '../../core/verdict/calibration';
import { guessFirstError } from '../../core/verdict/first-error';
import { DEFAULT_WARNING_THRESHOLD, EVEN_ODDS } from '../../core/verdict/limits';
import { stands, weighSteps, type WeighedStep } from '../../core/verdict/weighed-steps';
import { firstErrorF1 } from './first-error-f1';
import { fitCurve } from './fit-curve';
import type { Sample } from './labelled-batches';
import { compareWithLabels, isSettled, labelledSteps, subsetOf, type Comparison } from './measures';

/** The built-in model's. Few labels cannot choose it as well as the threshold. */
const SOUND_WEIGHT = 0.25;
const HUNDREDTHS = Array.from({ length: 100 }, (_, index) => index / 100);
/** F1 jumps about from one threshold to the next, so each is judged with this many on either side. */
const NEIGHBOURS = 3;
const WARNING_PRECISION = 3 / 5;
/** Fewer warnings than this cannot show that more of them would be right. */
const ENOUGH_WARNINGS = 10;

export function fitCalibration(samples: readonly Sample[]): Calibration {
  const unproved = samples.filter(
    (sample) => isSettled(sample) && sample.evidence.findings.every(({ severity }) => severity !== 'error'),
  );
  const wholeTraces = unproved.flatMap(({ scores, firstError }) => {
    const score = rawSoundness(scores);
    return score === null ? [] : { score, isSound: firstError === null };
  });
  const curves = {
    step: fitCurve(samples.flatMap((sample) => unprovedSteps(sample))),
    trace: fitCurve(wholeTraces),
    thresholds: { guess: 0, soundWeight: SOUND_WEIGHT, warning: 0 },
  };
  const rescored = samples.map((sample) => ({ ...sample, scores: calibrated(sample.scores, curves) }));
  const warning = warningThreshold(rescored.flatMap((sample) => unprovedSteps(sample, stands)));
  return {
    ...curves,
    thresholds: { guess: guessThreshold(rescored, warning), soundWeight: SOUND_WEIGHT, warning },
  };
}

/** Null leaves the scores as they come. */
export function compareUnder(calibration: Calibration | null, sample: Sample): Comparison {
  const { trace, problem, evidence, scores } = sample;
  const assessment = assess(trace, evidence, calibration ? calibrated(scores, calibration) : scores);
  return compareWithLabels(trace.id, sample, assessment, problem);
}

/** The labelled steps whose score is the scorer's to give. A check overrules it. */
export function unprovedSteps(
  sample: Sample,
  counts: (step: WeighedStep) => boolean = () => true,
): Prediction[] {
  const weighed = weighSteps(sample.trace, sample.evidence, sample.scores);
  return labelledSteps(weighed, sample).flatMap(({ step, isSound }) =>
    step.score === null || step.decidedBy !== 'scorer' || !counts(step) ? [] : { score: step.score, isSound },
  );
}

/** The highest at which the warnings are right 3 times in 5. */
function warningThreshold(steps: readonly Prediction[]): number {
  const holds = (threshold: number): boolean => {
    const warned = steps.filter(({ score }) => score < threshold);
    if (threshold > DEFAULT_WARNING_THRESHOLD && warned.length < ENOUGH_WARNINGS) return false;
    return (share(warned, ({ isSound }) => !isSound) ?? 1) >= WARNING_PRECISION;
  };
  return HUNDREDTHS.findLast((threshold) => threshold <= EVEN_ODDS && holds(threshold)) ?? 0;
}

/** The one with the best F1. An error or a warning names the first error whatever the threshold. */
function guessThreshold(samples: readonly Sample[], warning: number): number {
  const traces = samples.filter(isSettled).map(({ trace, problem, firstError, evidence, scores }) => ({
    truth: { problem, subset: subsetOf(trace.id), firstError },
    flagged: assess(trace, evidence, scores, { thresholds: { warning } }).firstFault,
    steps: weighSteps(trace, evidence, scores),
    scores,
  }));
  const f1s = HUNDREDTHS.map((guess) => {
    const thresholds = { guess, soundWeight: SOUND_WEIGHT, warning };
    const guesses = traces.map(({ truth, flagged, steps, scores }) => ({
      ...truth,
      guess: flagged ?? guessFirstError(steps, { ...scores, thresholds }),
    }));
    return firstErrorF1(guesses) ?? 0;
  });
  const smooth = f1s.map((_, at) => mean(f1s.slice(Math.max(0, at - NEIGHBOURS), at + NEIGHBOURS + 1)) ?? 0);
  const best = Math.max(...smooth);
  const tied = HUNDREDTHS.filter((_, at) => smooth[at] === best);
  return tied[Math.floor(tied.length / 2)] ?? 0;
}
