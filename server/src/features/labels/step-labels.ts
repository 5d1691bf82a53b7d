import { textOf } from '../../core/trace/identity';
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
  return {
    trace,
    labels,
    ...standing,
    firstErrorUntil: isDatasets ? trace.labels?.firstErrorUntil : undefined,
  };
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
