import { tell } from './output';

const CLEAR_LINE = '\r\x1b[K';
const REDRAW_INTERVAL_MS = 100;
/** A log gets a line now and then, where a terminal gets one line that changes. */
const LOG_INTERVAL_MS = 10_000;

/** Progress on stderr. */
export class StatusLine {
  #toldAt = 0;
  #isOnScreen = false;

  show(line: string): void {
    const { isTTY } = process.stderr;
    if (Date.now() - this.#toldAt < (isTTY ? REDRAW_INTERVAL_MS : LOG_INTERVAL_MS)) return;
    this.#toldAt = Date.now();
    this.#isOnScreen = isTTY;
    if (isTTY) process.stderr.write(CLEAR_LINE + line);
    else tell(line);
  }

  /** Call before anything else is written. */
  clear(): void {
    if (this.#isOnScreen) process.stderr.write(CLEAR_LINE);
    this.#isOnScreen = false;
  }
}
