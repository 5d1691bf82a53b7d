import { createHash } from 'node:crypto';
import { LabelBook } from '../../workspace/labels/label-book';
import { withLabels, type LabelledTrace } from './step-labels';
import type { LabelSource } from '../../protocol/labels';
import type { Failure } from '../../protocol/report';
import { fileRecords } from '../../formats/files/file-records';
import { reasonOf } from '../../core/errors';
import { groupKey } from '../../core/trace/identity';
import type { Trace } from '../../core/trace/trace';
import { inBatches } from '../../analysis/batches';
import { configured } from '../../workspace/config';
import type { CheckOptions, Job } from '../../analysis/options';
import { readSafely } from '../../analysis/read-safely';
import { readLabels } from '../../workspace/labels/label-file';

/** One path, or several files, each with what reports call it. */
export type Files = string | readonly { readonly path: string; readonly name?: string }[];

export interface LabelOptions extends CheckOptions {
  /** Whose labels to use. The default is a person's and the dataset's own. */
  readonly labels?: readonly LabelSource[];
  /** Gets the number of traces done, after each batch. */
  readonly onProgress?: (traces: number) => void;
}

export type JobFor = (options: CheckOptions, source: string) => Job;

export interface LabelledBatch {
  readonly job: Job;
  readonly labelled: readonly (LabelledTrace & { readonly problem: string })[];
  readonly unlabelled: readonly Trace[];
  readonly problems: readonly Failure[];
}

export const NO_LABELS =
  'No trace here has step labels. Label some in the editor, or choose whose count with --labels.';

/** A judge's labels are another model's opinion, and rollouts show where a trace leads, not what is false. */
const TRUSTED: readonly LabelSource[] = ['person', 'dataset'];

/** The files' traces, a few at a time, with the labels from their sidecars and from the files themselves. */
export async function* labelledBatches(
  files: Files,
  options: LabelOptions,
  jobFor: JobFor,
): AsyncGenerator<LabelledBatch> {
  const list = listOf(files, options);
  let done = 0;
  for (const [position, { path, name }] of list.entries()) {
    const onRead = (share: number): void => options.onRead?.((position + share) / list.length);
    const { job, problems } = await configured(jobFor({ ...options, name, onRead }, path), path);
    const book = await readLabels(path).catch((error: unknown) => {
      problems.push({ file: job.name, line: null, message: reasonOf(error) });
      return new LabelBook([]);
    });
    for await (const records of inBatches(fileRecords(path, job), job.signal)) {
      const readings = records.map((record) => readSafely(record, job));
      const traces = readings.flatMap(({ record, traces: own }) =>
        own.map((trace, index) => ({
          trace,
          place: { record: record.index, trace: index },
          found: withLabels(trace, book, options.labels ?? TRUSTED),
        })),
      );
      const unread = readings.flatMap((each) => each.failures).map((each) => ({ file: job.name, ...each }));
      yield {
        job,
        labelled: traces.flatMap(({ trace, place, found }) => {
          if (!found) return [];
          const key = groupKey({ ...trace, file: path, place, problem: trace.problem?.text ?? null });
          return { ...found, problem: createHash('sha256').update(key).digest('base64url').slice(0, 16) };
        }),
        unlabelled: traces.flatMap(({ trace, found }) => (found ? [] : trace)),
        problems: [...problems.splice(0), ...unread],
      };
      options.onProgress?.((done += traces.length));
    }
  }
}

export function listOf(files: Files, { name }: CheckOptions): Exclude<Files, string> {
  return typeof files === 'string' ? [{ path: files, name }] : files;
}
