import { textOf } from '../../core/trace/identity';
import { isWorkedOut, sentenceSteps } from '../../core/trace/passages';
import type { GivenLabels, StepLabel, Trace } from '../../core/trace/trace';
import { LABEL_SOURCES, type LabelSource, type TraceText } from '../../protocol/labels';
import type { LabelBook } from '../../workspace/labels/label-book';

export interface SourcedLabel {
  readonly label: StepLabel;
  readonly by: LabelSource;
}

export interface LabelledTrace extends Standing {
  readonly trace: Trace;
  /** One for each step. */
  readonly labels: readonly (SourcedLabel | null)[];
}

/** What a trace's labels say of it as a whole. */
export interface Standing {
  /** The first step that is labelled wrong. */
  readonly firstError: number | null;
  /** Where that label was given to a whole message, the message's last step. */
  readonly firstErrorUntil?: number;
  /** The steps without a label that could hide an earlier error. With none, the trace is settled. */
  readonly open: readonly number[];
  /** The labelled sentences after the first error. Each stands or falls by the passages alone. */
  readonly later?: readonly { readonly index: number; readonly isSound: boolean }[];
}

/** Null if none of the sources has labelled a step. */
export function withLabels(
  trace: Trace,
  book: LabelBook,
  sources: readonly LabelSource[],
): LabelledTrace | null {
  const text = textOf(trace);
  const bySource = LABEL_SOURCES.filter((by) => sources.includes(by)).map((by) =>
    by === 'dataset' ? datasetLabels(trace.labels) : book.labelsOf(text, [by]),
  );
  const labels = trace.steps.map((_, step) => bySource.find((each) => each[step])?.[step] ?? null);
  if (!labels.some(Boolean)) return null;
  const standing = standingOf(text, labels);
  const isDatasets = labels[standing.firstError ?? -1]?.by === 'dataset';
  const firstErrorUntil = isDatasets ? trace.labels?.firstErrorUntil : undefined;
  const isLater = (step: number): boolean =>
    step > (standing.firstError ?? Infinity) && labels[step] !== null;
  const later = (firstErrorUntil === undefined && !isWorkedOut(trace.steps) ? sentenceSteps(trace) : [])
    .filter(isLater)
    .map((index) => ({ index, isSound: labels[index]?.label !== 'incorrect' }));
  return { trace, labels, ...standing, firstErrorUntil, later };
}

export function standingOf(
  { steps }: Pick<TraceText, 'steps'>,
  labels: readonly (SourcedLabel | null)[],
): Standing {
  const wrong = labels.findIndex((each) => each?.label === 'incorrect');
  const open = steps.flatMap(({ text }, step) =>
    (wrong < 0 || step < wrong) && !labels[step] && text.trim() !== '' ? step : [],
  );
  return { firstError: wrong < 0 ? null : wrong, open };
}

/** A dataset that names the first error has passed every step before it, whatever else it says of them. */
function datasetLabels(given: GivenLabels | null): (SourcedLabel | null)[] {
  return (given?.steps ?? []).map((own, step) => {
    const firstError = given?.firstError ?? Infinity;
    const passed = own === 'neutral' ? own : 'correct';
    const label = step < firstError ? passed : step === firstError ? 'incorrect' : own;
    return label && { label, by: 'dataset' };
  });
}
