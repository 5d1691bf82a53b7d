import { isDeepStrictEqual } from 'node:util';
import type { RunProgress, RunUpdate } from '../../protocol/explorer';
import type { Failure } from '../../protocol/report';
import { peersOf } from './peers';
import type { Row } from './rows';

type Facts = Pick<RunProgress, 'fileCount' | 'passedOver' | 'scorer' | 'aggregate'> & {
  /** Whose known critiques the results take in. */
  readonly judge: string | null;
};

/** A page takes in this many rows without a pause that anyone would notice. */
const MOST_ROWS_AT_ONCE = 500;
const GATHERING_MS = 150;
const MOST_FAILURES = 200;

/** One pass over a run: it puts the rows in place, and tells what changed in a few updates a second. */
export class RowFeed {
  readonly #rows: Row[];
  readonly #facts: Facts;
  readonly #onUpdate: (update: RunUpdate) => void;
  readonly #changed = new Set<number>();
  readonly #failures: Failure[] = [];
  readonly #told = new Set<string>();
  /** The rows of this pass that were listed or scored, but not yet both. */
  readonly #halfDone = new Map<string, { readonly row: Row; readonly index?: number }>();
  #listed = 0;
  #state: RunProgress['state'] = 'listing';
  #timer: NodeJS.Timeout | undefined;

  /** `rows` are those of the pass before, and are changed in place. */
  constructor(rows: Row[], facts: Facts, onUpdate: (update: RunUpdate) => void) {
    this.#rows = rows;
    this.#facts = facts;
    this.#onUpdate = onUpdate;
  }

  get listed(): number {
    return this.#listed;
  }

  list(row: Row): void {
    const [index, key] = [this.#listed++, placeOf(row)];
    const scored = this.#halfDone.get(key)?.row.result;
    row.result = scored ?? row.result;
    row.peers = this.#rows[index]?.listing.key === row.listing.key ? this.#rows[index].peers : undefined;
    // A result that the store knows may yet gain a critique.
    if (scored) this.#halfDone.delete(key);
    else this.#halfDone.set(key, { row, index });
    if (isDeepStrictEqual(this.#rows[index], row) && row.result) return;
    this.#rows[index] = row;
    this.#tell(index);
  }

  /** A trace that is scored before it is listed brings its result along then. */
  score(scored: Row): void {
    const key = placeOf(scored);
    const { row, index } = this.#halfDone.get(key) ?? {};
    if (!row || index === undefined) return void this.#halfDone.set(key, { row: scored });
    this.#halfDone.delete(key);
    if (isDeepStrictEqual(row.result, scored.result)) return;
    row.result = scored.result;
    this.#rows[index] = row;
    this.#tell(index);
  }

  /** Listing and scoring both meet a record that cannot be read. */
  report(failure: Failure): void {
    const key = `${failure.line} ${failure.file} ${failure.message}`;
    if (!this.#told.has(key) && this.#told.size < MOST_FAILURES) this.#failures.push(failure);
    this.#told.add(key);
    this.#sendSoon();
  }

  endListing(): void {
    this.#rows.length = this.#listed;
    this.enter('scoring');
  }

  enter(state: RunProgress['state']): void {
    if (state === 'done') this.#countPeers();
    this.#state = state;
    this.#send();
  }

  #countPeers(): void {
    const peers = peersOf(this.#rows);
    for (const [index, row] of this.#rows.entries()) {
      if (isDeepStrictEqual(row.peers, peers.get(row))) continue;
      row.peers = peers.get(row);
      this.#tell(index);
    }
  }

  #tell(index: number): void {
    this.#changed.add(index);
    if (this.#changed.size >= MOST_ROWS_AT_ONCE) this.#send();
    else this.#sendSoon();
  }

  #sendSoon(): void {
    this.#timer ??= setTimeout(() => this.#send(), GATHERING_MS);
  }

  #send(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const rows = [...this.#changed].flatMap((index) => {
      const trace = this.#rows[index];
      return trace
        ? { index, ...trace.listing, result: trace.result, ...(trace.peers && { peers: trace.peers }) }
        : [];
    });
    this.#changed.clear();
    const { judge, ...facts } = this.#facts;
    this.#onUpdate({
      rows,
      progress: {
        ...facts,
        critiques:
          judge === null
            ? null
            : { judge, traces: this.#rows.filter(({ result }) => result?.isJudged).length },
        state: this.#state,
        rowCount: this.#rows.length,
        scoredCount: this.#rows.reduce((count, { result }) => count + (result ? 1 : 0), 0),
        problems: [...this.#failures],
        problemCount: this.#told.size,
      },
    });
  }
}

function placeOf({ listing }: Row): string {
  return `${listing.place.record} ${listing.key}`;
}
