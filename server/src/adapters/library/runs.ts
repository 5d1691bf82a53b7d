import type { Comparison } from '../../protocol/comparison';
import type { Ranking } from '../../protocol/ranking';
import type { RecordPlace } from '../../protocol/records';
import type { TraceReport } from '../../protocol/report';
import { compareRuns } from '../../features/compare/compare';
import type { RunTrace } from '../../analysis/run-trace';
import { fileRecords } from '../../formats/files/file-records';
import { checkBatch } from '../../analysis/check-batch';
import { configured, type FieldMap } from '../../workspace/config';
import type { CheckOptions, Job } from '../../analysis/options';
import { exportPicks, type ExportedPicks } from '../../features/rank/export-picks';
import { rankFiles, type RankOptions } from '../../features/rank/rank-files';
import { namedFile, RunReader, type CheckFile, type RunFile, type RunOptions } from '../../analysis/read-run';
import { CHANGED } from '../../features/rank/reread';

export { isWorseBeyondNoise } from '../../features/compare/compare';
export type { ExportedPicks, RankOptions, RunFile, RunOptions };

export interface CompareOptions extends RunOptions {
  /** Takes the place of `map` for the new run. */
  readonly newMap?: FieldMap;
}

interface EngineAccess {
  readonly checkFile: CheckFile;
  readonly jobFor: (options: CheckOptions, source?: string) => Job;
}

const NOTHING_JOINED =
  'No trace shares an id or a problem with one of the other run, so nothing was compared.';

/** Work on whole runs. A run is one file or several, and what cannot be read is among the result's `problems`. */
export class Runs {
  readonly #engine: EngineAccess;

  constructor(engine: EngineAccess) {
    this.#engine = engine;
  }

  async compare(
    oldFiles: readonly RunFile[],
    newFiles: readonly RunFile[],
    options: CompareOptions = {},
  ): Promise<Comparison> {
    const reader = new RunReader(this.#engine.checkFile, options);
    const read = async (files: readonly RunFile[], map?: FieldMap): Promise<RunTrace[]> => {
      const traces: RunTrace[][] = [];
      for (const file of files) traces.push(await reader.read(file, options.gates, map));
      return traces.flat();
    };
    const runs = { old: await read(oldFiles), new: await read(newFiles, options.newMap) };
    const differences = compareRuns(runs);
    if (differences.pairs.length === 0 && runs.old[0] && runs.new[0])
      reader.addProblem({ file: runs.new[0].sample.file, line: null, message: NOTHING_JOINED });
    return { ...this.#headerOf(reader), ...differences, problems: reader.problems };
  }

  /** Picks one sample for each problem. */
  async rank(files: readonly RunFile[], options: RankOptions = {}): Promise<Ranking> {
    const reader = new RunReader(this.#engine.checkFile, options);
    const ranked = await rankFiles({ files, reader, options });
    return { ...this.#headerOf(reader), ...ranked, problems: reader.problems };
  }

  /** The full report on a trace that a comparison or a ranking lists. Rejects if it is no longer there. */
  async trace(file: RunFile, place: RecordPlace, options: CheckOptions = {}): Promise<TraceReport> {
    const { path, name } = namedFile(file);
    const { job } = await configured(this.#engine.jobFor(options, name), path);
    for await (const record of fileRecords(path, job)) {
      job.signal?.throwIfAborted();
      if (record.index !== place.record) continue;
      for (const item of await checkBatch([record], job))
        if ('trace' in item && item.trace.place.trace === place.trace) return item.trace;
    }
    throw new Error(`${name}: ${CHANGED}`);
  }

  /** `files` and `options` are those that were ranked. A failure leaves `target` as it was. */
  exportPicks(
    files: readonly RunFile[],
    ranking: Ranking,
    target: string,
    options: Pick<CheckOptions, 'map' | 'force'> = {},
  ): Promise<ExportedPicks> {
    return exportPicks(files, ranking, target, options);
  }

  #headerOf({ aggregate }: RunReader): Pick<Ranking, 'schema' | 'scorer' | 'aggregate'> {
    return { schema: 1, scorer: this.#engine.jobFor({}).scorer.id, aggregate };
  }
}
