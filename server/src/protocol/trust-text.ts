import { counted, percent } from './figures';
import type { LabelSource } from './labels';
import type { Interval } from './runs';
import type { CalibrationResult, ConfidenceMeasures, Evaluation, Measures } from './trust';

// The trust report's words and figures, for the terminal and the page alike.

/** A name, then a figure for each column. */
export type Row = readonly [name: string, ...figures: string[]];

const SOURCE_NAMES: Readonly<Record<LabelSource, string>> = {
  person: 'by a person',
  dataset: 'from the dataset',
  judge: 'by a judge',
  rollouts: 'from rollouts',
};

/** In the share of clean traces that are flagged. */
const NOTABLE_RISE = 0.1;

export const SEEN_LABELS =
  'The scores are calibrated for this workspace. On the labels that the calibration was fitted to, these figures flatter.';

export function measureRows(columns: readonly Measures[]): Row[] {
  const row = (name: string, pick: (measures: Measures) => string): Row => [name, ...columns.map(pick)];
  return [
    row('First-error F1', ({ f1 }) => fixed(f1, 1)),
    row('  95% interval', ({ f1Interval }) => intervalText(f1Interval)),
    ...Object.keys(columns[0]?.subsets ?? {}).map((name) =>
      row(`  ${name}`, ({ subsets }) => fixed(subsets[name]?.f1 ?? null, 1)),
    ),
    row('Step AUC', ({ stepAuc }) => fixed(stepAuc, 3)),
    row('First errors among the suspects', ({ suspectRecall }) => percent(suspectRecall)),
    row('First errors with a tick', ({ ticks }) => percent(ticks.firstErrors)),
    row('Sound steps with a tick', ({ ticks }) => percent(ticks.soundSteps)),
    row('Brier score (lower is better)', ({ brier }) => fixed(brier, 3)),
    row('Calibration error (lower is better)', ({ ece }) => fixed(ece, 3)),
    row('False alarms (clean traces flagged)', ({ falseAlarms }) => percent(falseAlarms)),
  ];
}

export function flagRows({ errors, warnings }: Measures): Row[] {
  return [
    ['First errors that get one', percent(errors.recall), percent(warnings.recall)],
    ['Flagged steps that are wrong', percent(errors.precision), percent(warnings.precision)],
    ['Clean traces that get one', percent(errors.cleanFlagged), percent(warnings.cleanFlagged)],
  ];
}

export function confidenceRows(measures: ConfidenceMeasures): Row[] {
  return [
    ['Traces that state one', count(measures.traces)],
    ['Mean confidence', percent(measures.meanConfidence)],
    ['Right answers', percent(measures.accuracy)],
    ['Confidently wrong', count(measures.confidentlyWrong)],
    ['AUC', fixed(measures.auc, 3)],
    ['Brier score (lower is better)', fixed(measures.brier, 3)],
    ['Calibration error (lower is better)', fixed(measures.ece, 3)],
    ['Reward (correctness less Brier)', fixed(measures.reward, 3)],
  ];
}

/** What the figures rest on. */
export function basisText(evaluation: Evaluation): string {
  const { traces, partlyLabelled, unlabelled, unscored, labelsBy, critiques } = evaluation;
  const sources = Object.entries(labelsBy).map(
    ([source, labels]) => `${count(labels)} ${SOURCE_NAMES[source as LabelSource]}`,
  );
  return [
    `Labelled traces: ${count(traces)}`,
    partlyLabelled > 0 && `, ${count(partlyLabelled)} of them only in part`,
    `. Step labels: ${sources.join(', ')}.`,
    unlabelled > 0 && ` Traces without labels: ${count(unlabelled)}.`,
    unscored > 0 && ` The scorer abstains on ${count(unscored)}, where only the checks can find an error.`,
    critiques && ` The critiques of ${critiques.judge} decide wherever no check proves a step wrong.`,
  ]
    .filter(Boolean)
    .join('');
}

/** One sentence for each cause. */
export function leftOutTexts({ traces, leftOut }: Evaluation): string[] {
  const all = leftOut.reduce((sum, each) => sum + each.traces, traces);
  return leftOut.map(
    (each) =>
      `${count(each.traces)} of ${counted(all, 'labelled trace')} could not be measured. ${each.cause}`,
  );
}

/** Whether the scorer has earned any trust. */
export function leadText({ scorer, traces, unscored, f1, blind, leadInterval }: Evaluation): string {
  if (traces > 0 && unscored === traces)
    return `${scorer} abstains on all of these traces, so they cannot measure it. A judge can read them.`;
  if (f1 === null || blind.f1 === null || leadInterval === null) {
    return 'F1 needs both a clean trace with every step labelled, and one that is labelled up to its first error.';
  }
  const lead = `F1 ${f1 < blind.f1 ? '' : '+'}${(f1 - blind.f1).toFixed(1)}, interval ${intervalText(leadInterval)}`;
  if (leadInterval.low > 0) return `${scorer} finds first errors better than the blind baseline (${lead}).`;
  if (leadInterval.high < 0) return `${scorer} finds first errors worse than the blind baseline (${lead}).`;
  return `These labels cannot tell ${scorer} from the blind baseline (${lead}).`;
}

export function calibrationText({ scorer, savedIn, refusal, before, after }: CalibrationResult): string {
  if (refusal !== null) return `${refusal} Nothing was saved.`;
  const outcome =
    savedIn === null
      ? `Calibration would help ${scorer}. Nothing was saved.`
      : `The calibration of ${scorer} is saved in ${savedIn}.`;
  const [was, now] = [before.falseAlarms ?? 0, after?.falseAlarms ?? 0];
  if (now - was < NOTABLE_RISE) return outcome;
  return `${outcome} It raises false alarms from ${percent(was, 0)} to ${percent(now, 0)}. If your traces fail less often than the labelled ones, label more sound ones and calibrate again.`;
}

function intervalText(interval: Interval | null): string {
  return interval === null ? '–' : `${interval.low.toFixed(1)} to ${interval.high.toFixed(1)}`;
}

function fixed(value: number | null, digits: number): string {
  return value?.toFixed(digits) ?? '–';
}

function count(value: number): string {
  return value.toLocaleString('en');
}
