import {
  addUsage,
  NO_USAGE,
  type CallEstimate,
  type CritiqueEvent,
  type Usage,
} from '../../protocol/critique';
import { counted } from '../../protocol/figures';
import { tell } from './output';
import { StatusLine } from './status-line';

/** Tells on stderr how far a judge has come. */
export class JudgeProgress {
  readonly #expected: number;
  readonly #retriesTold = new Set<string>();
  readonly #line = new StatusLine();
  #usage = NO_USAGE;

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
    this.#line.clear();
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
    const expected = Math.max(done, this.#expected);
    this.#line.show(`Judging: call ${done} of about ${expected}`, done / expected);
  }
}
