import type { TextDocument } from 'vscode-languageserver-textdocument';
import { REST_MS } from '../../models/circuit-breaker';
import type { Snapshot } from './snapshot';

export type Result = Pick<Snapshot, 'layout' | 'report' | 'source'>;

/** A result that `isPaced` comes no faster than it is worth drawing. */
export type ResultListener = (soFar: Result, isPaced?: boolean) => void;

/** Checks one document's text, again and again. */
export interface Checker {
  /** Never rejects. Resolves to null only once it is cancelled. */
  check(text: string, signal: AbortSignal, onProgress: ResultListener): Promise<Result | null>;
  close(): void;
}

const SHORTEST_QUIET_MS = 3000;
const LONGEST_PAUSE_MS = 150;
const PAUSE_SHARE = 0.1;

/** An open document: checks it after each edit, and never lets out a result for an older text. */
export class Session {
  readonly #document: TextDocument;
  readonly #checker: Checker;
  readonly #publish: (snapshot: Snapshot) => void;
  #round = new AbortController();
  #timer: NodeJS.Timeout | undefined;
  #current: Snapshot | null = null;
  #firstResultMs = 0;
  #waiting: ((snapshot: Snapshot | null) => void)[] = [];

  constructor(document: TextDocument, checker: Checker, publish: (snapshot: Snapshot) => void) {
    this.#document = document;
    this.#checker = checker;
    this.#publish = publish;
  }

  recheck(delayMs = 0): void {
    this.#outdate();
    this.#timer = setTimeout(() => void this.#check(), delayMs);
  }

  /** A quick document is checked at every key. A slow one waits a little for the next. */
  recheckAfterEdit(): void {
    this.recheck(Math.min(LONGEST_PAUSE_MS, this.#firstResultMs * PAUSE_SHARE));
  }

  /** Null while a check has yet to give a result. */
  get current(): Snapshot | null {
    return this.#current;
  }

  /** Waits for the first result on the present text, or the complete one. Null if the document closes before then. */
  async snapshot(mustBeComplete = false): Promise<Snapshot | null> {
    const next = (): Promise<Snapshot | null> => new Promise((resolve) => this.#waiting.push(resolve));
    let snapshot = this.#current ?? (await next());
    while (mustBeComplete && snapshot?.isComplete === false) snapshot = await next();
    return snapshot;
  }

  close(): void {
    this.#outdate();
    this.#checker.close();
    this.#settle(null);
  }

  #outdate(): void {
    clearTimeout(this.#timer);
    this.#round.abort();
    this.#round = new AbortController();
    this.#current = null;
  }

  async #check(isRetry = false): Promise<void> {
    const { signal } = this.#round;
    const { uri, version } = this.#document;
    const began = Date.now();
    let quietUntil = 0;
    const accept = (result: Result, isComplete: boolean, isPaced = false): void => {
      if (signal.aborted) return;
      if (this.#current === null) this.#firstResultMs = Date.now() - began;
      const snapshot = { ...result, uri, version, isComplete };
      this.#settle(snapshot);
      if (!isComplete && !isPaced && Date.now() < quietUntil) return;
      this.#publish(snapshot);
      // The editor redraws every mark and lens for each result, so a long check reports less and less often.
      quietUntil = Date.now() + Math.max(SHORTEST_QUIET_MS, (Date.now() - began) / 2);
    };
    const result = await this.#checker.check(this.#document.getText(), signal, (soFar, isPaced) =>
      accept(soFar, false, isPaced),
    );
    if (!result || signal.aborted) return;
    accept(result, true);
    // A model process that kept dying rests for a while, and the user may not type again to wake it.
    if (!isRetry && hasFailedScorer(result)) this.#timer = setTimeout(() => void this.#check(true), REST_MS);
  }

  #settle(snapshot: Snapshot | null): void {
    this.#current = snapshot;
    for (const resolve of this.#waiting.splice(0)) resolve(snapshot);
  }
}

function hasFailedScorer({ report }: Result): boolean {
  return (
    report.problems.some(({ line }) => line === null) &&
    report.traces.some(({ steps }) => steps.some(({ score }) => score === null))
  );
}
