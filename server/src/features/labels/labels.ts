import { EXPORTERS } from './export-formats';
import { tryCalibration } from './try-calibration';
import type { LabelFormat } from '../../protocol/labels';
import type { Failure } from '../../protocol/report';
import type { CalibrationResult } from '../../protocol/trust';
import type { RecordPlace } from '../../protocol/records';
import { removeCalibration, saveCalibration } from '../../workspace/calibration';
import {
  labelledBatches,
  listOf,
  NO_LABELS,
  type Files,
  type JobFor,
  type LabelOptions,
} from './labelled-batches';
import { nextRecord, type RecordChoice } from './next-record';
import { samplesOf } from './samples';

/** A trace's record, a labelled trace whose gaps the format cannot hold, or what could not be read. */
export type ExportItem =
  { readonly record: object } | { readonly leftOut: string } | { readonly problem: Failure };

const UNREAD = 'Not everything could be read and scored.';

/** What can be done with the labels of files: those in their sidecars, and those that they hold themselves. */
export class Labels {
  readonly #jobFor: JobFor;

  constructor(jobFor: JobFor) {
    this.#jobFor = jobFor;
  }

  /** Streams one record for each labelled trace, in the files' order. */
  async *export(files: Files, format: LabelFormat, options: LabelOptions = {}): AsyncGenerator<ExportItem> {
    const [first] = listOf(files, options);
    let isEmpty = true;
    const batches = labelledBatches(files, { ...options, rawScores: true }, this.#jobFor);
    for await (const { labelled, problems } of batches) {
      isEmpty &&= labelled.length + problems.length === 0;
      yield* problems.map((problem) => ({ problem }));
      for (const each of labelled) {
        const record = EXPORTERS[format](each);
        yield record ? { record } : { leftOut: each.trace.id };
      }
    }
    if (isEmpty && first)
      yield { problem: { file: first.name ?? first.path, line: null, message: NO_LABELS } };
  }

  /** Fits the scorer to the labels and saves that for the first file's workspace, unless it would not help. */
  async calibrate(
    files: Files,
    options: LabelOptions & { readonly dryRun?: boolean } = {},
  ): Promise<CalibrationResult> {
    const [first] = listOf(files, options);
    const scorer = this.#jobFor(options, '').scorer.id;
    const { samples, problems } = await samplesOf(
      labelledBatches(files, { ...options, rawScores: true }, this.#jobFor),
    );
    const { before, after, ...verdict } = tryCalibration(samples);
    const result = { schema: 1, scorer, savedIn: null, refusal: null, before, after, problems } as const;
    // One bad record is no reason to refuse, but a damaged sidecar or a failing scorer leaves a sample that nobody chose.
    if (problems.some(({ line }) => line === null)) return { ...result, refusal: UNREAD };
    if ('refusal' in verdict) return { ...result, refusal: verdict.refusal };
    if (options.dryRun || !first) return result;
    options.signal?.throwIfAborted();
    const entry = { scorer, ...verdict.calibration, traces: samples.length };
    return { ...result, savedIn: await saveCalibration(first.path, entry) };
  }

  /** Of the scorer, for a file or else the working folder. Resolves to the file that held it; null if none did. */
  removeCalibration(file: string | null = null): Promise<string | null> {
    return removeCalibration(file, this.#jobFor({}, '').scorer.id);
  }

  /** The trace of a data file that a person should label next; null if none is left. */
  nextRecord(file: string, choice: RecordChoice): Promise<(RecordPlace & { id: string }) | null> {
    return nextRecord(file, this.#jobFor(choice, file), choice);
  }
}
