import type { ScorerStatus } from '../protocol/models';
import { reasonOf } from '../core/errors';
import { findTrace, type TraceTarget } from './target';
import { Engine, type EngineOptions } from '../adapters/library/engine';
import { LiveScores } from './live-scores';
import { OWN_MODELS } from '../models/catalog/own-models';

export interface BackgroundOptions extends EngineOptions {
  readonly model: string;
}

/** A scorer that failed on a trace is left alone for this long. One that could not be loaded waits for the user. */
const REST_MS = 30_000;

/** A slow scorer behind an editor, for which the built-in one stands in wherever it has not got to, or has failed. */
export class BackgroundScorer {
  /** Never waits for the slow scorer. */
  readonly quick: Engine;
  readonly #live: LiveScores;
  readonly #options: BackgroundOptions;
  readonly #onStatus: (status: ScorerStatus) => void;
  #slow: Engine | null = null;
  /** Null if the scorer cannot be had. */
  #loaded: Promise<Engine | null>;
  #retryAt: number | null = null;
  #isDisposed = false;

  constructor(options: BackgroundOptions, builtin: Engine, onStatus: (status: ScorerStatus) => void) {
    this.#options = options;
    this.#onStatus = onStatus;
    this.#live = new LiveScores(OWN_MODELS.get(options.model)?.id ?? options.model, builtin.scorer);
    this.quick = new Engine({ model: this.#live });
    this.#loaded = this.#load();
  }

  /** False while it would be no use to ask. */
  get isAvailable(): boolean {
    return this.#retryAt === null || Date.now() >= this.#retryAt;
  }

  /** An engine that waits for the slow scorer. Null if that has failed. */
  async engine(): Promise<Engine | null> {
    if (!this.isAvailable) return null;
    if (this.#retryAt !== null) this.#loaded = this.#load();
    return this.#loaded;
  }

  /** Scores one trace, so that `quick` knows it from then on. `onNews` is told of each step. Never rejects. */
  async catchUp(target: TraceTarget, signal: AbortSignal, onNews: () => void): Promise<void> {
    const slow = await this.engine();
    if (!slow || signal.aborted) return;
    const { file: name, aggregate = 'calibrated', force, map } = target;
    const scorer = this.#live.listeningTo(slow.scorer, onNews);
    const cause = await findTrace(target, { scorer, name, aggregate, force, map, signal }).then(
      ({ examination }) => examination.failures.scorer,
      () => null,
    );
    if (cause !== null) this.#fail(cause, Date.now() + REST_MS);
  }

  dispose(): void {
    this.#isDisposed = true;
    this.#retryAt = Infinity;
    this.#slow?.dispose();
    this.quick.dispose();
  }

  async #load(): Promise<Engine | null> {
    const { model } = this.#options;
    this.#retryAt = null;
    this.#slow?.dispose();
    this.#onStatus({ model, state: 'loading' });
    try {
      const slow = (this.#slow = new Engine(this.#options));
      await slow.prepare();
      if (!this.#isDisposed) this.#onStatus({ model, state: 'ready' });
      return slow;
    } catch (error) {
      this.#fail(reasonOf(error), Infinity);
      return null;
    }
  }

  #fail(cause: string, retryAt: number): void {
    if (this.#isDisposed) return;
    this.#retryAt = retryAt;
    this.#onStatus({ model: this.#options.model, state: 'failed', cause });
  }
}
