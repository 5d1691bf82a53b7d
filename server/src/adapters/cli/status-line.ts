import { tell } from './output';
import { clipEnd } from './terminal-text';

const CLEAR_LINE = '\r\x1b[K';
const BAR_COLUMNS = 20;
const REDRAW_INTERVAL_MS = 100;
/** A log gets a line now and then, where a terminal gets one line that changes. */
const LOG_INTERVAL_MS = 10_000;

/** Progress on stderr. */
export class StatusLine {
  #toldAt = 0;
  #isOnScreen = false;

  /** With the `share` that is done, a terminal gets a bar before the text. */
  show(line: string, share?: number): void {
    const { isTTY, columns } = process.stderr;
    if (Date.now() - this.#toldAt < (isTTY ? REDRAW_INTERVAL_MS : LOG_INTERVAL_MS)) return;
    this.#toldAt = Date.now();
    this.#isOnScreen = isTTY;
    if (isTTY) process.stderr.write(CLEAR_LINE + clipEnd(barFor(share) + line, (columns || 80) - 1));
    else tell(line);
  }

  /** Call before anything else is written. */
  clear(): void {
    if (this.#isOnScreen) process.stderr.write(CLEAR_LINE);
    this.#isOnScreen = false;
  }
}

function barFor(share: number | undefined): string {
  if (share === undefined) return '';
  return `${'█'.repeat(Math.round(Math.min(1, share) * BAR_COLUMNS)).padEnd(BAR_COLUMNS, '░')} `;
}
