import type { Problem } from '../protocol/report';
import { Tally } from './tally';
import { counted } from './terminal-text';

const CLEAR_LINE = '\r\x1b[K';
const TRACES_A_REDRAW = 20;

/** Tells on stderr how a job goes that prints nothing until its end. */
export class RunProgress {
  readonly #tally = new Tally();
  #isOnScreen = false;

  get problems(): readonly Problem[] {
    return this.#tally.problems;
  }

  readonly onProgress = (traces: number): void => {
    if (!process.stderr.isTTY || traces % TRACES_A_REDRAW !== 0) return;
    process.stderr.write(`${CLEAR_LINE}Checked ${counted(traces, 'trace')}`);
    this.#isOnScreen = true;
  };

  readonly onProblem = (problem: Problem): void => {
    this.clear();
    this.#tally.addProblem(problem);
  };

  /** Call before anything else is written. */
  clear(): void {
    if (this.#isOnScreen) process.stderr.write(CLEAR_LINE);
    this.#isOnScreen = false;
  }
}
