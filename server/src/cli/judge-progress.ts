import { addUsage, NO_USAGE, type CallEstimate, type CritiqueEvent, type Usage } from '../protocol/critique';
import { tell } from './output';
import { counted } from './terminal-text';

const CLEAR_LINE = '\r\x1b[K';
/** A log gets a line now and then, where a terminal gets one line that changes. */
const LOG_INTERVAL_MS = 10_000;

/** Tells on stderr how far a judge has come. */
export class JudgeProgress {
  readonly #expected: number;
  readonly #retriesTold = new Set<string>();
  #usage = NO_USAGE;
  #toldAt = 0;
  #isOnScreen = false;

  constructor({ fewest }: CallEstimate) {
    this.#expected = fewest;
  }

  get usage(): Usage {
    return this.#usage;
  }

  readonly onEvent = (event: CritiqueEvent): void => {
    if (event.kind === 'retry' && !this.#retriesTold.has(event.cause)) {
      this.#retriesTold.add(event.cause);
      this.clear();
      tell(`${event.cause} Trying again in ${(event.waitMs / 1000).toFixed(1)} s.`);
    }
    if (event.kind !== 'usage') return;
    this.#usage = addUsage(this.#usage, event.added);
    this.#show();
  };

  /** Call before anything else is written. */
  clear(): void {
    if (this.#isOnScreen) process.stderr.write(CLEAR_LINE);
    this.#isOnScreen = false;
  }

  /** Such as "The judge took 12 calls, 4,100 tokens in and 900 out." */
  describe(): string {
    const { calls, cached, inputTokens, outputTokens } = this.#usage;
    const parts = [
      counted(calls, 'call'),
      ...(cached > 0 ? [`${cached.toLocaleString('en')} answered from the cache`] : []),
      ...(inputTokens > 0
        ? [`${counted(inputTokens, 'token')} in and ${outputTokens.toLocaleString('en')} out`]
        : []),
    ];
    return `The judge took ${parts.join(', ')}.`;
  }

  #show(): void {
    const done = this.#usage.calls + this.#usage.cached;
    const line = `Judging: call ${done} of about ${Math.max(done, this.#expected)}`;
    if (process.stderr.isTTY) {
      process.stderr.write(CLEAR_LINE + line);
      this.#isOnScreen = true;
    } else if (Date.now() - this.#toldAt >= LOG_INTERVAL_MS) {
      tell(line);
      this.#toldAt = Date.now();
    }
  }
}
