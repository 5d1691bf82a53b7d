import { SCORER_NOTIFICATION } from '../../../protocol/messages';
import { BUILTIN_MODEL, type ScorerStatus } from '../../../protocol/models';
import type { Analysis } from '../../../analysis/analysis';
import type { Scorer } from '../../../core/verdict/scorer';
import { BackgroundScorer, type BackgroundOptions } from '../../../analysis/scorers/background-scorer';
import type { Client } from '../client';

/**
 * The scorer that the user chose: in our own client's user settings, or else on the server's command line.
 * Other editors' settings are never read for it, since a workspace may have written them.
 */
export class ActiveScorer {
  readonly #client: Client;
  readonly #fromCommandLine: BackgroundOptions | undefined;
  readonly #analysis: Analysis;
  #choice = '';
  #background: Promise<BackgroundScorer | null> | undefined;
  #toldCause: string | null = null;

  constructor(client: Client, analysis: Analysis, fromCommandLine?: BackgroundOptions) {
    this.#analysis = analysis;
    this.#client = client;
    this.#fromCommandLine = fromCommandLine;
  }

  /** Null while the built-in scorer is the chosen one. */
  background(): Promise<BackgroundScorer | null> {
    return (this.#background ??= this.#follow(null, false));
  }

  /** For whole files. It waits for the chosen scorer, and is the built-in one if that has failed. */
  async waiting(): Promise<Scorer> {
    return (await (await this.background())?.slow()) ?? this.#analysis.builtin;
  }

  /** For what is stored under the scorer's name, where no other may stand in. Rejects if it has failed. */
  async own(): Promise<Scorer> {
    const background = await this.background();
    const scorer = background ? await background.slow() : this.#analysis.builtin;
    if (!scorer) throw new Error('The chosen scorer is not available, so its calibration was left as it is.');
    return scorer;
  }

  /** For open documents. It never waits for a slow scorer. */
  async quick(): Promise<Scorer> {
    return (await this.background())?.quick ?? this.#analysis.builtin;
  }

  /** Asks for the choice again. With `restarts`, even the same choice is loaded anew. */
  refresh(restarts = false): void {
    this.#background = this.#background?.then((last) => this.#follow(last, restarts));
  }

  dispose(): void {
    void this.#background?.then((last) => last?.dispose());
  }

  async #follow(last: BackgroundScorer | null, restarts: boolean): Promise<BackgroundScorer | null> {
    const options = await this.#options();
    const choice = JSON.stringify(options);
    if (choice === this.#choice && !restarts) return last;
    this.#choice = choice;
    last?.dispose();
    if (options && (options.model !== BUILTIN_MODEL || options.endpoint)) {
      return new BackgroundScorer(this.#analysis, options, (status) => this.#tell(status));
    }
    this.#tell({ model: BUILTIN_MODEL, state: 'ready' });
    return null;
  }

  /** A setting never starts a download, since it may have been synced from another machine. */
  async #options(): Promise<BackgroundOptions | null> {
    if (!this.#client.traits.isCompanion) return this.#fromCommandLine ?? null;
    const choice = await this.#client.ask('steplint/scorer', {}).catch(() => null);
    if (!choice) return null;
    const { model, endpoint: url, stepSeparator } = choice;
    // An address that is none is told when the scorer loads.
    const endpoint = url === null ? undefined : await this.#client.endpointAt(url).catch(() => ({ url }));
    return { model, endpoint, stepSeparator: stepSeparator ?? undefined, mayDownload: false };
  }

  #tell(status: ScorerStatus): void {
    if (this.#client.traits.isCompanion) {
      void this.#client.connection.sendNotification(SCORER_NOTIFICATION, status);
    } else if (status.state === 'failed' && status.cause !== this.#toldCause) {
      this.#toldCause = status.cause;
      this.#client.warn(`steplint: the built-in scorer stands in for ${status.model}. ${status.cause}`);
    }
  }
}
