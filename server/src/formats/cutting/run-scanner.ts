import { LIMITS, RUN_IN_PARTS } from '../limits';
import { ByteQueue } from './byte-queue';
import type { Cut, Scanner } from './scanner';

/** What the text of one line or span says of where it belongs. */
export interface Membership {
  readonly runs: readonly string[];
  /** It shows a model at work. Spans of other traffic share a file with those that do. */
  readonly isTelling: boolean;
}

interface Piece extends Cut, Membership {}

/**
 * Joins the values that another scanner finds, so that no run is divided between two records. A record is one stretch
 * of the file, so runs whose pieces are interleaved share one. No piece says that it is its run's last, so cutting
 * waits for the end of the file, or until a record's worth has gathered.
 */
export class RunScanner implements Scanner {
  readonly #queue = new ByteQueue();
  #pieces: Piece[] = [];
  #scanned = 0;

  constructor(
    private readonly inner: Scanner,
    /** Without it, the whole file is one run. */
    private readonly membership?: (text: string) => Membership,
  ) {}

  get neededFrom(): number {
    return this.#pieces[0]?.start ?? this.inner.neededFrom;
  }

  scan(chunk: Uint8Array): Cut[] {
    this.#scanned += chunk.length;
    if (this.membership) this.#queue.push(chunk);
    const cuts = this.inner.scan(chunk).flatMap((cut) => this.#add(cut));
    this.#queue.takeUntil(this.inner.neededFrom);
    return [...cuts, ...this.#makeRoom(this.#scanned)];
  }

  finish(): Cut[] {
    const last = this.inner.finish();
    const cuts = last.flatMap((cut) => (cut.fault === undefined ? this.#add(cut) : []));
    return [...cuts, ...stretchesOf(this.#pieces), ...last.filter(({ fault }) => fault !== undefined)];
  }

  #add(cut: Cut): Cut[] {
    const cuts = this.#makeRoom(cut.end);
    this.#queue.takeUntil(cut.start);
    this.#pieces.push({ ...cut, ...(this.membership?.(this.#queue.takeUntil(cut.end).text) ?? ONE_RUN) });
    return cuts;
  }

  /** The later half stays, since its runs are the likeliest to go on. */
  #makeRoom(end: number): Cut[] {
    const start = this.#pieces[0]?.start;
    if (start === undefined || end - start <= LIMITS.recordBytes) return [];
    const stretches = stretchesOf(this.#pieces);
    const given = stretches.filter((each, index) => index === 0 || each.end - start < LIMITS.recordBytes / 2);
    const until = given.at(-1)?.end ?? end;
    this.#pieces = this.#pieces.filter((piece) => piece.start >= until);
    const division = stretches.length === 1 ? [{ start: until, end: until, fault: RUN_IN_PARTS }] : [];
    return [...given, ...division, ...this.#makeRoom(end)];
  }
}

const ONE_RUN: Membership = { runs: [''], isTelling: true };

/** The shortest stretches that hold their runs whole, each with a telling piece. */
function stretchesOf(pieces: readonly Piece[]): Cut[] {
  const ends = new Map(pieces.flatMap(({ runs, end }) => runs.map((run) => [run, end] as const)));
  const stretches: { start: number; end: number; isTelling: boolean }[] = [];
  for (const { start, end, runs, isTelling } of pieces) {
    const reach = runs.reduce((furthest, run) => Math.max(furthest, ends.get(run) ?? end), end);
    const open = stretches.at(-1);
    if (!open || (start >= open.end && runs.length > 0)) stretches.push({ start, end: reach, isTelling });
    else Object.assign(open, { end: Math.max(open.end, reach), isTelling: open.isTelling || isTelling });
  }
  const telling: typeof stretches = [];
  for (const stretch of stretches) {
    const open = telling.at(-1);
    if (!open || (open.isTelling && stretch.isTelling)) telling.push(stretch);
    else Object.assign(open, { end: stretch.end, isTelling: open.isTelling || stretch.isTelling });
  }
  return telling.map(({ start, end }) => ({ start, end }));
}
