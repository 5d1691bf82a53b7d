import type { Analysis } from '../../analysis/analysis';
import type { Files } from '../../analysis/input';
import type { CheckOptions } from '../../analysis/job';
import { reportAt } from '../../analysis/runs/reread';
import { compareFiles, type CompareOptions } from '../../features/compare/compare';
import { exportPicks, type ExportedPicks } from '../../features/rank/export-picks';
import { rankFiles, type RankOptions } from '../../features/rank/rank-files';
import type { Comparison } from '../../protocol/comparison';
import type { Ranking } from '../../protocol/ranking';
import type { RecordPlace } from '../../protocol/records';
import type { TraceReport } from '../../protocol/report';

/** Work on whole runs. A run is one file or several, and what cannot be read is among the result's `problems`. */
export class Runs {
  readonly #analysis: Analysis;

  constructor(analysis: Analysis) {
    this.#analysis = analysis;
  }

  compare(oldFiles: Files, newFiles: Files, options: CompareOptions = {}): Promise<Comparison> {
    return compareFiles(this.#analysis, oldFiles, newFiles, options);
  }

  /** Picks one sample for each problem. */
  rank(files: Files, options: RankOptions = {}): Promise<Ranking> {
    return rankFiles(this.#analysis, files, options);
  }

  /** The full report on a trace that a comparison or a ranking lists. Rejects if it is no longer there. */
  trace(file: Files, place: RecordPlace, options: CheckOptions = {}): Promise<TraceReport> {
    return reportAt(this.#analysis, file, place, options);
  }

  /** `files` and `options` are those that were ranked. A failure leaves `target` as it was. */
  exportPicks(
    files: Files,
    ranking: Pick<Ranking, 'groups'>,
    target: string,
    options: Pick<CheckOptions, 'map' | 'force'> = {},
  ): Promise<ExportedPicks> {
    return exportPicks(this.#analysis, files, ranking, target, options);
  }
}
