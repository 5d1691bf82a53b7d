import { LabelBook } from '../../workspace/labels/label-book';
import { withLabels, type LabelledTrace } from './step-labels';
import type { LabelSource } from '../../protocol/labels';
import type { Failure } from '../../protocol/report';
import { reasonOf } from '../../core/errors';
import { digestOf, groupKey } from '../../core/trace/identity';
import type { Trace } from '../../core/trace/trace';
import type { Analysis } from '../../analysis/analysis';
import { inBatches } from '../../analysis/batches';
import { inputsOf, type Files } from '../../analysis/input';
import type { CheckOptions, Job } from '../../analysis/job';
import { readSafely } from '../../analysis/read';
import { readLabels } from '../../workspace/labels/label-file';

export interface LabelOptions extends CheckOptions {
  /** Whose labels to use. The default is a person's and the dataset's own. */
  readonly labels?: readonly LabelSource[];
  /** Gets the number of traces done, after each batch. */
  readonly onProgress?: (traces: number) => void;
}

export interface LabelledBatch {
  readonly job: Job;
  readonly labelled: readonly (LabelledTrace & { readonly problem: string })[];
  readonly unlabelled: readonly Trace[];
  readonly failures: readonly Failure[];
}

export const NO_LABELS =
  'No trace here has step labels. Label some in the editor, or choose whose count with --labels.';

/** A judge's labels are another model's opinion, and rollouts show where a trace leads, not what is false. */
const TRUSTED: readonly LabelSource[] = ['person', 'dataset'];

/** The files' traces, a few at a time, with the labels from their sidecars and from the files themselves. */
export async function* labelledBatches(
  analysis: Analysis,
  files: Files,
  options: LabelOptions,
): AsyncGenerator<LabelledBatch> {
  const inputs = inputsOf(files, options.name);
  let done = 0;
  for (const [position, input] of inputs.entries()) {
    const onRead = (share: number): void => options.onRead?.((position + share) / inputs.length);
    const { job, records, failures: ofWorkspace } = await analysis.open(input, { ...options, onRead });
    const untold = [...ofWorkspace];
    const book = await readLabels(input.path).catch((error: unknown) => {
      untold.push({ file: job.name, line: null, message: reasonOf(error) });
      return new LabelBook([]);
    });
    for await (const batch of inBatches(records(), job)) {
      const reads = batch.map((record) => readSafely(record, job));
      const traces = reads
        .flatMap((read) => read.traces)
        .map((trace) => ({ trace, found: withLabels(trace, book, options.labels ?? TRUSTED) }));
      yield {
        job,
        labelled: traces.flatMap(({ trace, found }) => {
          if (!found) return [];
          const key = groupKey({ ...trace, file: input.path, problem: trace.problem?.text ?? null });
          return { ...found, problem: digestOf(key).toString('base64url').slice(0, 16) };
        }),
        unlabelled: traces.flatMap(({ trace, found }) => (found ? [] : trace)),
        failures: [...untold.splice(0), ...reads.flatMap((read) => read.failures)],
      };
      options.onProgress?.((done += traces.length));
    }
  }
}
