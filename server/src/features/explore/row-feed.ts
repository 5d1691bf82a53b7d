import type { RunProgress, RunUpdate } from '../../protocol/explorer';
import type { Failure } from '../../protocol/report';
import type { KnownTrace } from './known-records';

type Facts = Pick<RunProgress, 'fileCount' | 'passedOver' | 'scorer' | 'aggregate'>;

/** A page takes in this many rows without a pause that anyone would notice. */
const MOST_ROWS_AT_ONCE = 500;
const GATHERING_MS = 150;
const MOST_PROBLEMS = 200;

/** One pass over a run: it puts the rows in place, and tells what changed in a few updates a second. */
export class RowFeed {
  readonly #rows: KnownTrace[];
  readonly #facts: Facts;
  readonly #onUpdate: (update: RunUpdate) => void;
  readonly #changed = new Set<number>();
  readonly #problems: Failure[] = [];
  #problemCount = 0;
  #listed = 0;
  #state: RunProgress['state'] = 'listing';
  #timer: NodeJS.Timeout | undefined;

  /** `rows` are those of the pass before, and are changed in place. */
  constructor(rows: KnownTrace[], facts: Facts, onUpdate: (update: RunUpdate) => void) {
    this.#rows = rows;
    this.#facts = facts;
    this.#onUpdate = onUpdate;
  }

  get listed(): number {
    return this.#listed;
  }

  list(trace: KnownTrace): void {
    const row = (trace.row = this.#listed++);
    if (this.#rows[row] === trace) return;
    this.#rows[row] = trace;
    this.tell(trace);
  }

  /** A trace that is scored before it is listed brings its result along then. */
  tell(trace: KnownTrace): void {
    if (trace.row !== null && this.#rows[trace.row] === trace) this.#changed.add(trace.row);
    if (this.#changed.size >= MOST_ROWS_AT_ONCE) this.#send();
    else this.#sendSoon();
  }

  report(problem: Failure): void {
    if (this.#problemCount++ < MOST_PROBLEMS) this.#problems.push(problem);
    this.#sendSoon();
  }

  endListing(): void {
    this.#rows.length = this.#listed;
    this.enter('scoring');
  }

  enter(state: RunProgress['state']): void {
    this.#state = state;
    this.#send();
  }

  #sendSoon(): void {
    this.#timer ??= setTimeout(() => this.#send(), GATHERING_MS);
  }

  #send(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const rows = [...this.#changed].flatMap((index) => {
      const trace = this.#rows[index];
      return trace ? { index, ...trace.listing, result: trace.result } : [];
    });
    this.#changed.clear();
    this.#onUpdate({
      rows,
      progress: {
        ...this.#facts,
        state: this.#state,
        rowCount: this.#rows.length,
        scoredCount: this.#rows.reduce((count, { result }) => count + (result ? 1 : 0), 0),
        problems: [...this.#problems],
        problemCount: this.#problemCount,
      },
    });
  }
}
