import type { CritiquesUsed } from '../../protocol/judging';
import type { Failure } from '../../protocol/report';
import type { Analysis } from '../analysis';
import type { Files } from '../input';
import { headerOf } from '../items';
import type { CheckOptions, Source } from '../job';
import { fileFailure } from '../read';
import { runTraceMaker, withTasksCompleted, type RunTrace } from './run-trace';
import type { Summary } from './summary';

export interface RunOptions extends Omit<CheckOptions, 'name'> {
  /** Is told how many traces have been checked so far. */
  readonly onProgress?: (traces: number) => void;
  /** Is told of each failure at once. The result lists them too. */
  readonly onProblem?: (failure: Failure) => void;
}

/** A huge file of the wrong kind has a failure on every line. */
const MOST_FAILURES = 10_000;

/** Reads the runs of one job, keeping of each trace only what comparing and ranking need. */
export class RunReader {
  readonly header: ReturnType<typeof headerOf>;
  readonly failures: Failure[] = [];
  readonly #analysis: Analysis;
  readonly #options: RunOptions;
  readonly #traceOf: ReturnType<typeof runTraceMaker>;
  #count = 0;
  #judged = 0;

  constructor(analysis: Analysis, options: RunOptions) {
    this.header = headerOf(analysis.job(options));
    this.#analysis = analysis;
    this.#options = options;
    this.#traceOf = runTraceMaker(this.header.aggregate);
  }

  /** Among all that was read so far. */
  get critiques(): CritiquesUsed | null {
    const judge = this.#options.critiquesBy;
    return judge ? { judge: judge.name, traces: this.#judged } : null;
  }

  async readAll(files: Files, map = this.#options.map): Promise<RunTrace[]> {
    const traces: RunTrace[][] = [];
    for await (const source of this.#analysis.openAll(files, { ...this.#options, map }))
      traces.push(await this.read(source));
    return traces.flat();
  }

  async read(source: Source): Promise<RunTrace[]> {
    const traces: RunTrace[] = [];
    for await (const summary of this.summaries(source)) traces.push(this.#traceOf(summary, source.job));
    return withTasksCompleted(traces);
  }

  /** Keeps none of them. */
  async *summaries(source: Source): AsyncGenerator<Summary> {
    for await (const item of this.#analysis.summaries(source)) {
      if ('problem' in item) this.addFailure(item.problem);
      else {
        this.#count++;
        if (item.trace.isJudged) this.#judged++;
        this.#options.onProgress?.(this.#count);
        yield item.trace;
      }
    }
  }

  addFailure(failure: Failure): void {
    if (this.failures.length > MOST_FAILURES) return;
    const isLast = this.failures.length === MOST_FAILURES;
    const kept = isLast ? fileFailure(failure.file, 'More problems are left out.') : failure;
    this.failures.push(kept);
    this.#options.onProblem?.(kept);
  }
}
