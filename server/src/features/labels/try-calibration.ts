import { jackknife, tallyOf } from '../../core/statistics/intervals';
import { areaUnderCurve, brierScore } from '../../core/statistics/statistics';
import { groupBy } from '../../core/text/group-by';
import type { Calibration } from '../../core/verdict/calibration';
import type { Interval } from '../../protocol/runs';
import type { Measures } from '../../protocol/trust';
import { f1LeadInterval } from './first-error-f1';
import { compareUnder, fitCalibration, unprovedSteps } from './fit-calibration';
import type { Sample } from './labelled-batches';
import { isSettled, measure, predictionsOf, type Comparison } from './measures';

type Trial = { readonly before: Measures; readonly after: Measures | null } & (
  { readonly calibration: Calibration } | { readonly refusal: string }
);

const FOLDS = 5;
const FEWEST = 20;
const UNINFORMATIVE =
  'Calibration would not help: on these labels, higher scores do not mean sounder reasoning.';

/** Fits a calibration to all the samples, if fits to four fifths of their problems help on the other fifth. */
export function tryCalibration(samples: readonly Sample[]): Trial {
  const problems = [...groupBy(samples, ({ problem }) => problem)].sort(([a], [b]) => (a < b ? -1 : 1));
  const raw = samples.map((sample) => compareUnder(null, sample));
  const before = measure(raw);
  const lack = lackOf(samples, problems.length);
  if (lack !== null) return { before, after: null, refusal: lack };

  const heldOut = Array.from({ length: FOLDS }, (_, fold) => {
    const part = (isHeldOut: boolean): Sample[] =>
      problems.flatMap(([, own], index) => ((index % FOLDS === fold) === isHeldOut ? own : []));
    const calibration = fitCalibration(part(false));
    return part(true).map((sample) => compareUnder(calibration, sample));
  }).flat();
  const calibration = fitCalibration(samples);
  const refusal = rises(calibration, samples) ? faultOf(raw, heldOut) : UNINFORMATIVE;
  return { before, after: measure(heldOut), ...(refusal === null ? { calibration } : { refusal }) };
}

function lackOf(samples: readonly Sample[], problems: number): string | null {
  const settled = samples.filter(isSettled);
  const counts = {
    problems,
    'clean traces with every step labelled': settled.filter(({ firstError }) => firstError === null).length,
    'traces labelled up to a first error that no check proves': settled.filter((sample) =>
      unprovedSteps(sample).some(({ isSound }) => !isSound),
    ).length,
  };
  const lacks = Object.entries(counts).flatMap(([name, count]) =>
    count < FEWEST ? `${FEWEST} ${name} (found: ${count})` : [],
  );
  return lacks.length === 0
    ? null
    : `There are too few labels. It takes ${new Intl.ListFormat('en').format(lacks)}.`;
}

function rises({ step, trace }: Calibration, samples: readonly Sample[]): boolean {
  const auc = areaUnderCurve(samples.flatMap((sample) => unprovedSteps(sample))) ?? 0;
  return auc > 0.5 && step.slope > 0 && trace.slope > 0;
}

/** One of the Brier score and F1 must get better by more than chance, and neither worse. */
function faultOf(raw: readonly Comparison[], heldOut: readonly Comparison[]): string | null {
  const gains = {
    'the Brier score': brierGain(raw, heldOut),
    F1: f1LeadInterval(heldOut.filter(isSettled), raw.filter(isSettled)),
  };
  const [worse] = Object.entries(gains).find(([, gain]) => gain !== null && gain.high < 0) ?? [];
  if (worse) return `Calibration would not help: on problems that it has not seen, it makes ${worse} worse.`;
  if (Object.values(gains).some((gain) => gain !== null && gain.low > 0)) return null;
  return 'Calibration would not help: on problems that it has not seen, neither the Brier score nor F1 gets better by more than chance.';
}

function brierGain(raw: readonly Comparison[], heldOut: readonly Comparison[]): Interval {
  const heldOutOf = groupBy(heldOut, ({ problem }) => problem);
  const tallies = [...groupBy(raw, ({ problem }) => problem)].map(([problem, own]) => {
    const [before, after] = [predictionsOf(own), predictionsOf(heldOutOf.get(problem) ?? [])];
    const gain = (brierScore(before) ?? 0) - (brierScore(after) ?? 0);
    return tallyOf(Object.entries({ gain: gain * before.length, steps: before.length }));
  });
  return jackknife(tallies, (count) => count('gain') / count('steps'));
}
