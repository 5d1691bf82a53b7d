// Labelling the traces of an open document. `file` is the one on disk that they belong to.
import type { CritiquedTrace } from '../../protocol/critique';
import type { LabelMarks, LabelQuery } from '../../protocol/labelling';
import type { LabelChange, TraceText } from '../../protocol/labels';
import { comparePositions, nearestIndex, stepIndexAt } from '../../protocol/positions';
import type { Position, Range, TraceReport } from '../../protocol/report';
import { readLabels, saveLabels } from '../../workspace/labels/label-file';
import { mostUrgent, openSteps } from './queue';

const HIDDEN = 'Scores are hidden while you label.';

export async function labelMarks(
  file: string,
  traces: readonly TraceReport[],
): Promise<Omit<LabelMarks, 'version'>> {
  const book = await readLabels(file);
  const steps = traces.flatMap((trace) => {
    const labels = book.labelsOf(trace);
    return trace.steps.map(({ range }, step) => ({ range, saved: labels[step] ?? null }));
  });
  return { steps, open: traces.flatMap((trace) => openSteps(trace, [], book, 'reading')).length };
}

/** Null if the position is on no step's lines. */
export function stepAt(
  traces: readonly TraceReport[],
  position: Position,
): { trace: TraceReport; step: number } | null {
  const trace = traces[nearestIndex(traces, position)];
  const step = stepIndexAt(trace?.steps ?? [], position);
  return trace && step >= 0 ? { trace, step } : null;
}

/** Saves changes to one trace, and resolves to those that take them back. */
export async function relabel(file: string, changes: readonly LabelChange[]): Promise<LabelChange[]> {
  const book = await readLabels(file);
  await saveLabels(file, changes);
  const bare = ({ id, problem, contextDigest, steps }: TraceText): TraceText => ({
    id,
    problem,
    contextDigest,
    steps: steps.map(({ text }) => ({ text })),
  });
  return changes.map(({ trace, step, by }) => ({
    trace: bare(trace),
    step,
    ...(book.labelsOf(trace, [by])[step] ?? { label: null, by }),
  }));
}

/** A judge's verdicts as labels of its own, which never replace a person's. */
export function judgeLabels(trace: CritiquedTrace): LabelChange[] {
  return trace.steps.flatMap(({ critique }, step) =>
    critique === null
      ? []
      : {
          trace,
          step,
          label: critique.verdict,
          by: 'judge',
          model: trace.review.judge,
          value: Number(critique.probability.toFixed(3)),
        },
  );
}

/** The trace under the cursor is finished first, since each new one has to be read from its problem. */
export async function nextStep(
  file: string,
  traces: readonly TraceReport[],
  { position, order, skipped }: LabelQuery,
): Promise<Range | null> {
  const book = await readLabels(file);
  const candidates = traces.flatMap((trace) => {
    const open = openSteps(trace, trace.steps, book, order).flatMap((next) => {
      const range = trace.steps[next.step]?.range;
      const isSkipped = skipped.some((start) => range && comparePositions(start, range.start) === 0);
      return range && !isSkipped ? { trace, next, range } : [];
    });
    return open.slice(0, 1);
  });
  const current = stepAt(traces, position)?.trace;
  return (candidates.find(({ trace }) => trace === current) ?? mostUrgent(candidates, order))?.range ?? null;
}

/** A trace with nothing of what the checks, the scorer or a judge made of its steps, which would sway a labeller. */
export function withoutVerdicts(trace: TraceReport): TraceReport {
  const bare: TraceReport & { review?: unknown } = { ...trace };
  delete bare.review;
  return {
    ...bare,
    gates: [],
    score: null,
    scoreNote: HIDDEN,
    decidedBy: null,
    label: 'unscored',
    firstError: null,
    suspects: [],
    weakest: null,
    severity: null,
    findings: [],
    dismissed: [],
    summary: 'scores hidden',
    steps: trace.steps.map((step) => ({
      text: step.text,
      range: step.range,
      kind: step.kind,
      channel: step.channel,
      call: step.call,
      ...(step.support && { support: { source: step.support.source, unseen: [] } }),
      label: 'unscored',
      decidedBy: null,
      note: HIDDEN,
      score: null,
      severity: null,
      buildsOn: null,
      correctedBy: null,
      reasons: [],
      directive: null,
    })),
  };
}
