import type { Connection } from 'vscode-languageserver';
import type { ChatBackend } from '../../../protocol/chat';
import { baseUrlOf, type Endpoint } from '../../../protocol/endpoints';
import {
  EDITOR_ENDPOINT,
  isServed,
  LOCAL_ENDPOINT,
  type Judge,
  type JudgeSetup,
} from '../../../protocol/judging';
import type { ClientRequests } from '../../../protocol/messages';
import type { Critic } from '../../library/critic';
import { openAiBackend } from '../../library/endpoints';
import { LOCAL_JUDGE_LIMITS } from '../../../models/catalog/local-models';
import type { ClientTraits } from '../client-traits';
import type { Engine } from '../../library/engine';
import { Relay } from './relay';

/** The judge that the user chose. The client is asked each time, so no choice or key outlives its change. */
export class Judges {
  readonly #connection: Connection;
  readonly #client: ClientTraits;
  readonly #engine: Engine;
  readonly #relay: Relay;

  constructor(connection: Connection, client: ClientTraits, engine: Engine) {
    this.#connection = connection;
    this.#client = client;
    this.#engine = engine;
    this.#relay = new Relay(connection);
  }

  async setup(): Promise<JudgeSetup | null> {
    return this.#client.isCompanion ? this.#ask('steplint/judge', {}) : null;
  }

  async requireSetup(): Promise<JudgeSetup> {
    const setup = await this.setup();
    if (!setup) throw new Error('No judge is chosen.');
    return setup;
  }

  async endpointAt(address: string): Promise<Endpoint> {
    const url = baseUrlOf(address);
    return { url, key: (await this.#ask('steplint/judgeKey', { endpoint: url })) ?? undefined };
  }

  async backendFor(judge: Judge): Promise<ChatBackend> {
    return this.#backend(judge, isServed(judge) ? (await this.endpointAt(judge.endpoint)).key : undefined);
  }

  async criticFor(judge: Judge): Promise<Critic> {
    const limits = judge.endpoint === LOCAL_ENDPOINT ? LOCAL_JUDGE_LIMITS : {};
    return this.#engine.critic(await this.backendFor(judge), limits);
  }

  /** Reading the cache needs no key, so opening a file never unlocks the keychain. Nor does it wait for a model. */
  async cacheOf(judge: Judge): Promise<Pick<Critic, 'known'>> {
    if (judge.endpoint === LOCAL_ENDPOINT && !(await this.#engine.localModels.has(judge.model))) {
      throw new Error(`${judge.model} is not ready.`);
    }
    return this.#engine.critic(await this.#backend(judge));
  }

  async #backend(judge: Judge, key?: string): Promise<ChatBackend> {
    const { endpoint: url, model, contextTokens } = judge;
    if (url === LOCAL_ENDPOINT) {
      const backend = await this.#engine.localModels.judge(model, { mayDownload: false });
      return { ...backend, contextTokens: contextTokens ?? backend.contextTokens };
    }
    return url === EDITOR_ENDPOINT
      ? this.#relay.backend(judge)
      : openAiBackend({ url, key, model, contextTokens });
  }

  #ask<Method extends keyof ClientRequests>(
    method: Method,
    params: ClientRequests[Method]['params'],
  ): Promise<ClientRequests[Method]['result']> {
    return this.#connection.sendRequest(method, params);
  }
}
