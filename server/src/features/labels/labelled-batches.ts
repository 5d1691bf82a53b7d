import type { Analysis } from '../../analysis/analysis';
import { examine, type Examined } from '../../analysis/examine';
import { inputsOf, type Files } from '../../analysis/input';
import type { CheckOptions, Job } from '../../analysis/job';
import { fileFailure, inBatches, readSafely } from '../../analysis/read';
import { reasonOf } from '../../core/errors';
import { digestOf, groupKey } from '../../core/trace/identity';
import type { Trace } from '../../core/trace/trace';
import type { TraceScores } from '../../core/verdict/scorer';
import type { LabelSource } from '../../protocol/labels';
import type { Failure } from '../../protocol/report';
import { LabelBook } from '../../workspace/labels/label-book';
import { readLabels } from '../../workspace/labels/label-file';
import { withLabels, type LabelledTrace } from './step-labels';

export interface LabelOptions extends CheckOptions {
  /** Whose labels to use. The default is a person's and the dataset's own. */
  readonly labels?: readonly LabelSource[];
  /** Gets the number of traces done, after each batch. */
  readonly onProgress?: (traces: number) => void;
}

type Labelled = LabelledTrace & { readonly problem: string };

/** A labelled trace with its evidence and raw scores, so that it can be assessed again under any calibration. */
export type Sample<T extends Labelled = Labelled> = Examined<T> & { readonly scores: TraceScores };

interface LabelledBatch {
  readonly job: Job;
  readonly labelled: readonly Labelled[];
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
      untold.push(fileFailure(job.name, reasonOf(error)));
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
          const key = groupKey({
            ...trace,
            ...trace.metadata,
            file: input.path,
            problem: trace.problem?.text ?? null,
          });
          return { ...found, problem: digestOf(key).toString('base64url').slice(0, 16) };
        }),
        unlabelled: traces.flatMap(({ trace, found }) => (found ? [] : trace)),
        failures: [...untold.splice(0), ...reads.flatMap((read) => read.failures)],
      };
      options.onProgress?.((done += traces.length));
    }
  }
}

/** A trace whose evidence failed is left out, since its silence is no verdict. */
export async function samplesOf<T extends Labelled>(
  labelled: readonly T[],
  job: Job,
  onLeftOut: (cause: string) => void,
): Promise<Sample<T>[]> {
  return (await examine(labelled, job)).flatMap((each) => {
    const cause = each.failures.checks ?? each.failures.scorer;
    if (cause !== null) onLeftOut(cause);
    return cause !== null || 'unscored' in each.scoring ? [] : [{ ...each, scores: each.scoring }];
  });
}

/** Adds each cause to the failures once. */
export function tellingOnce(failures: Failure[], { name }: Job): (cause: string) => void {
  return (cause) => {
    if (!failures.some(({ message }) => message === cause)) failures.push(fileFailure(name, cause));
  };
}
