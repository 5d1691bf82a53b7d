import type { Aggregate, Failure, ReportItem } from '../protocol/report';
import type { Gate } from '../core/gates/gate';
import { summariser, type RunTrace } from './run-trace';
import type { CheckOptions } from './options';
import type { RunCache } from './run-cache';

/** A path, with perhaps another name for reports to call it by. */
export type RunFile = string | { readonly path: string; readonly name?: string };

export interface RunOptions extends Omit<CheckOptions, 'name'> {
  /** Spares checking a file again that has not changed since an earlier job. */
  readonly runCache?: RunCache;
  /** Is told how many traces have been checked so far. */
  readonly onProgress?: (traces: number) => void;
  /** Is told of each problem at once. The result lists them too. */
  readonly onProblem?: (problem: Failure) => void;
}

export type CheckFile = (file: string, options: CheckOptions) => AsyncIterable<ReportItem>;

/** A huge file of the wrong kind has a problem on every line. */
const MOST_PROBLEMS = 10_000;

/** Reads the runs of one job, keeping of each trace only what comparing and ranking need. */
export class RunReader {
  readonly aggregate: Aggregate;
  readonly problems: Failure[] = [];
  readonly #checkFile: CheckFile;
  readonly #options: RunOptions;
  readonly #summarise: ReturnType<typeof summariser>;
  #count = 0;

  constructor(checkFile: CheckFile, options: RunOptions) {
    this.aggregate = options.aggregate ?? 'calibrated';
    this.#checkFile = checkFile;
    this.#options = options;
    this.#summarise = summariser(this.aggregate);
  }

  async read(file: RunFile, gates?: readonly Gate[], map = this.#options.map): Promise<RunTrace[]> {
    const { path, name } = namedFile(file);
    const { runCache, force, onProgress } = this.#options;
    const known = await runCache?.lookUp(path, [name, gates, this.aggregate, map, force]);
    if (known?.checked) {
      for (const problem of known.checked.problems) this.addProblem(problem);
      onProgress?.((this.#count += known.checked.traces.length));
      return known.checked.traces;
    }
    const earlierProblems = this.problems.length;
    const traces: RunTrace[] = [];
    // The other aggregates can be worked out from the steps' scores, and this one cannot.
    for await (const item of this.#checkFile(path, {
      ...this.#options,
      name,
      map,
      gates,
      aggregate: 'calibrated',
    })) {
      if ('problem' in item) {
        this.addProblem(item.problem);
        continue;
      }
      traces.push(this.#summarise(item.trace, gates ?? []));
      this.#count++;
      onProgress?.(this.#count);
    }
    known?.keep({ traces, problems: this.problems.slice(earlierProblems) });
    return traces;
  }

  addProblem(problem: Failure): void {
    if (this.problems.length > MOST_PROBLEMS) return;
    const isLast = this.problems.length === MOST_PROBLEMS;
    const kept = isLast
      ? { file: problem.file, line: null, message: 'More problems are left out.' }
      : problem;
    this.problems.push(kept);
    this.#options.onProblem?.(kept);
  }
}

export function namedFile(file: RunFile): { path: string; name: string } {
  return typeof file === 'string'
    ? { path: file, name: file }
    : { path: file.path, name: file.name ?? file.path };
}
