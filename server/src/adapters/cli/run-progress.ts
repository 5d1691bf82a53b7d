import { counted } from '../../protocol/figures';
import type { Failure } from '../../protocol/report';
import { StatusLine } from './status-line';
import { Tally } from './tally';

/** Tells on a terminal how far a job over many traces has come, and anywhere what it could not read. */
export class RunProgress {
  readonly tally = new Tally();
  readonly #line = new StatusLine();
  #share: number | undefined;

  get problems(): readonly Failure[] {
    return this.tally.problems;
  }

  /** With the share of the input that has been read, the line gets a bar. */
  readonly onRead = (share: number): void => {
    this.#share = share;
  };

  readonly onProgress = (traces: number): void => {
    if (process.stderr.isTTY) this.#line.show(`Checked ${counted(traces, 'trace')}`, this.#share);
  };

  readonly onProblem = (problem: Failure): void => {
    this.clear();
    this.tally.addProblem(problem);
  };

  /** Shows the line for as long as the work lasts. */
  async during<T>(work: (listeners: Pick<RunProgress, 'onRead' | 'onProgress'>) => Promise<T>): Promise<T> {
    return work({ onRead: this.onRead, onProgress: this.onProgress }).finally(() => this.clear());
  }

  /** Call before anything else is written. */
  clear(): void {
    this.#line.clear();
  }
}
