import type { Connection } from 'vscode-languageserver';
import type { ChatBackend } from '../../protocol/chat';
import { baseUrlOf, type Endpoint } from '../../protocol/endpoints';
import { EDITOR_ENDPOINT, type Judge, type JudgeSetup } from '../../protocol/judging';
import type { ClientRequests } from '../../protocol/messages';
import type { Critic } from '../../service/critic';
import { openAiBackend } from '../../service/endpoints';
import type { Engine } from '../../service/engine';
import type { ClientTraits } from '../client-traits';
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

  async endpointAt(address: string): Promise<Endpoint> {
    const url = baseUrlOf(address);
    return { url, key: (await this.#ask('steplint/judgeKey', { endpoint: url })) ?? undefined };
  }

  async backendFor(judge: Judge): Promise<ChatBackend> {
    const key = judge.endpoint === EDITOR_ENDPOINT ? undefined : (await this.endpointAt(judge.endpoint)).key;
    return this.#backend(judge, key);
  }

  async criticFor(judge: Judge): Promise<Critic> {
    return this.#engine.critic(await this.backendFor(judge));
  }

  /** Reading the cache needs no key, so opening a file never unlocks the keychain. */
  cacheOf(judge: Judge): Pick<Critic, 'known'> {
    return this.#engine.critic(this.#backend(judge));
  }

  #backend(judge: Judge, key?: string): ChatBackend {
    const { endpoint: url, model, contextTokens } = judge;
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
