import { reasonOf } from '../../core/errors';
import type { Scorer } from '../../core/verdict/scorer';
import { OWN_MODELS } from '../../models/catalog/own-models';
import { REST_MS } from '../../models/circuit-breaker';
import { LanguageModelClient } from '../../models/onnx/language/client';
import type { ScorerStatus } from '../../protocol/models';
import type { Analysis } from '../analysis';
import { findTrace, type TraceTarget } from '../target';
import { LiveScores } from './live-scores';
import { scorerNamed, type ScorerOptions } from './scorer-choice';

export interface BackgroundOptions extends Omit<ScorerOptions, 'signal'> {
  readonly model: string;
}

/** A slow scorer behind an editor, for which the built-in one stands in wherever it has not got to, or has failed. */
export class BackgroundScorer {
  /** Never waits for the slow scorer. */
  readonly quick: LiveScores;
  readonly #analysis: Analysis;
  readonly #options: BackgroundOptions;
  readonly #onStatus: (status: ScorerStatus) => void;
  /** Its own, so that another choice frees the model's memory. */
  readonly #languageModels = new LanguageModelClient();
  readonly #lifetime = new AbortController();
  /** Null if the scorer cannot be had. */
  #loaded: Promise<Scorer | null>;
  /** A scorer that failed on a trace rests for a while. One that could not be loaded waits for the user. */
  #retryAt: number | null = null;

  constructor(analysis: Analysis, options: BackgroundOptions, onStatus: (status: ScorerStatus) => void) {
    this.#analysis = analysis;
    this.#options = options;
    this.#onStatus = onStatus;
    const id = OWN_MODELS.get(options.model)?.id ?? options.model;
    this.quick = new LiveScores(id, analysis.builtin, analysis.cache);
    this.#loaded = this.#load();
  }

  /** False while it would be no use to ask. */
  get isAvailable(): boolean {
    return this.#retryAt === null || Date.now() >= this.#retryAt;
  }

  /** Null if it has failed. */
  async slow(): Promise<Scorer | null> {
    if (!this.isAvailable) return null;
    if (this.#retryAt !== null) this.#loaded = this.#load();
    return this.#loaded;
  }

  /** Scores one trace, so that `quick` knows it from then on. `onNews` is told of each step. Never rejects. */
  async catchUp(target: TraceTarget, signal: AbortSignal, onNews: () => void): Promise<void> {
    const slow = await this.slow();
    if (!slow || signal.aborted) return;
    const scorer = this.quick.listeningTo(slow, onNews);
    const cause = await findTrace(this.#analysis, { ...target, scorer }, signal).then(
      ({ failures }) => failures.scorer,
      () => null,
    );
    if (cause !== null) this.#fail(cause, Date.now() + REST_MS);
  }

  dispose(): void {
    this.#retryAt = Infinity;
    this.#lifetime.abort(new Error('Another scorer was chosen.'));
    this.#languageModels.stop();
  }

  async #load(): Promise<Scorer | null> {
    const [{ model }, { runner, builtin }, { signal }] = [this.#options, this.#analysis, this.#lifetime];
    this.#retryAt = null;
    this.#onStatus({ model, state: 'loading' });
    try {
      const runtime = { runner, builtin, languageModels: this.#languageModels };
      const slow = scorerNamed(model, runtime, { ...this.#options, signal });
      await slow.prepare?.();
      if (!signal.aborted) this.#onStatus({ model, state: 'ready' });
      return slow;
    } catch (error) {
      this.#fail(reasonOf(error), Infinity);
      return null;
    }
  }

  #fail(cause: string, retryAt: number): void {
    if (this.#lifetime.signal.aborted) return;
    this.#retryAt = retryAt;
    this.#onStatus({ model: this.#options.model, state: 'failed', cause });
  }
}
