import type { Analysis } from '../../analysis/analysis';
import { inputsOf, type Files } from '../../analysis/input';
import { failureItems } from '../../analysis/items';
import type { CheckOptions } from '../../analysis/job';
import { fileFailure } from '../../analysis/read';
import type { LabelFormat } from '../../protocol/labels';
import type { Failure } from '../../protocol/report';
import type { CalibrationResult } from '../../protocol/trust';
import { removeCalibration, saveCalibration } from '../../workspace/calibration';
import { EXPORTERS } from './export-formats';
import {
  labelledBatches,
  NO_LABELS,
  samplesOf,
  tellingOnce,
  type LabelOptions,
  type Sample,
} from './labelled-batches';
import { tryCalibration } from './try-calibration';

/** A trace's record, a labelled trace whose gaps the format cannot hold, or what could not be read. */
export type ExportItem =
  { readonly record: object } | { readonly leftOut: string } | { readonly problem: Failure };

/** They are all held in memory, and six numbers gain nothing from more. */
const MOST_SAMPLES = 5000;
const UNREAD = 'Not everything could be read and scored.';

/** What can be done with the labels of files: those in their sidecars, and those that they hold themselves. */
export class Labels {
  readonly #analysis: Analysis;

  constructor(analysis: Analysis) {
    this.#analysis = analysis;
  }

  /** Streams one record for each labelled trace, in the files' order. */
  async *export(files: Files, format: LabelFormat, options: LabelOptions = {}): AsyncGenerator<ExportItem> {
    const [first] = inputsOf(files, options.name);
    let isEmpty = true;
    const batches = labelledBatches(this.#analysis, files, { ...options, rawScores: true });
    for await (const { labelled, failures } of batches) {
      isEmpty &&= labelled.length + failures.length === 0;
      yield* failureItems(failures);
      for (const each of labelled) {
        const record = EXPORTERS[format](each);
        yield record ? { record } : { leftOut: each.trace.id };
      }
    }
    if (isEmpty && first) yield { problem: fileFailure(first.name, NO_LABELS) };
  }

  /** Fits the scorer to the labels and saves that for the first file's workspace, unless it would not help. */
  async calibrate(
    files: Files,
    options: LabelOptions & { readonly dryRun?: boolean } = {},
  ): Promise<CalibrationResult> {
    const [first] = inputsOf(files, options.name);
    const scorer = this.#analysis.job(options).scorer.id;
    const [samples, problems]: [Sample[], Failure[]] = [[], []];
    const batches = labelledBatches(this.#analysis, files, { ...options, rawScores: true });
    for await (const { job, labelled, failures } of batches) {
      problems.push(...failures);
      samples.push(
        ...(await samplesOf(labelled, job, tellingOnce(problems, job))).slice(
          0,
          MOST_SAMPLES - samples.length,
        ),
      );
      if (samples.length === MOST_SAMPLES) break;
    }
    const { before, after, ...verdict } = tryCalibration(samples);
    const result = { schema: 1, scorer, savedIn: null, refusal: null, before, after, problems } as const;
    // One bad record is no reason to refuse, but a damaged sidecar or a failing scorer leaves a sample that nobody chose.
    if (problems.some(({ line }) => line === null)) return { ...result, refusal: UNREAD };
    if ('refusal' in verdict) return { ...result, refusal: verdict.refusal };
    if (options.dryRun || !first) return result;
    options.signal?.throwIfAborted();
    const entry = { scorer, ...verdict.calibration, traces: samples.length };
    return { ...result, savedIn: await saveCalibration(first.path, entry, this.#analysis.workspace.folders) };
  }

  /** Of the scorer, for a file or else the working folder. Resolves to the file that held it; null if none did. */
  removeCalibration(
    file: string | null = null,
    options: Pick<CheckOptions, 'scorer'> = {},
  ): Promise<string | null> {
    return removeCalibration(file, this.#analysis.job(options).scorer.id, this.#analysis.workspace.folders);
  }
}
