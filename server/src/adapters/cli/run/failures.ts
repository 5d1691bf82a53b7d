import { counted } from '../../../protocol/figures';
import type { Failure } from '../../../protocol/report';
import { EXIT, exitWith, tell } from '../terminal/output';

/** A huge file of the wrong kind fails on every line. */
const MAX_KEPT = 10_000;
const MAX_REPEATS = 5;

class Failures {
  count = 0;
  readonly #kept: Failure[] = [];
  readonly #timesMet = new Map<string, number>();

  /** What JSON calls `problems`. */
  get list(): readonly Failure[] {
    const last = this.#kept.at(-1);
    if (this.count <= MAX_KEPT || !last) return this.#kept;
    const message = `${counted(this.count - MAX_KEPT, 'more problem')} left out.`;
    return [...this.#kept, { file: last.file, line: null, message }];
  }

  /** Also tells it on stderr and sets the exit status, so that no output format hides it. */
  readonly add = (failure: Failure): void => {
    exitWith(EXIT.incomplete);
    if (++this.count > MAX_KEPT) return;
    this.#kept.push(failure);
    const { file, line, message, candidates } = failure;
    // Each record suggests its own fields, and a broken config fails every file.
    const key = [line === null ? '' : file, candidates ? message.split('. ')[0] : message].join('\n');
    const times = (this.#timesMet.get(key) ?? 0) + 1;
    this.#timesMet.set(key, times);
    if (times <= MAX_REPEATS) tell(`${file}${line === null ? '' : `:${line + 1}`}: ${message}`);
    const others = line === null ? 'More files' : `${file}: More records`;
    if (times === MAX_REPEATS + 1) tell(`${others} have the same problem. A JSON report lists them.`);
  };

  /** The traces of a stream. Its failures are added here. */
  async *sift<Trace>(items: AsyncIterable<{ trace: Trace } | { problem: Failure }>): AsyncGenerator<Trace> {
    for await (const item of items) {
      if ('trace' in item) yield item.trace;
      else this.add(item.problem);
    }
  }
}

/** What the command could not read or do. Like stderr and the exit status, there is one for the process. */
export const failures = new Failures();
