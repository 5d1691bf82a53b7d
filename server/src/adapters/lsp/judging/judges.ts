import { CancellationTokenSource } from 'vscode-languageserver';
import { unlessAborted } from '../../../core/signals';
import { LOCAL_JUDGE_LIMITS } from '../../../models/catalog/local-models';
import { openAiBackend } from '../../../models/chat/openai-backend';
import { ChatError, type ChatBackend } from '../../../protocol/chat';
import {
  EDITOR_ENDPOINT,
  isServed,
  LOCAL_ENDPOINT,
  type Judge,
  type JudgeSetup,
} from '../../../protocol/judging';
import type { Critic, CriticOptions } from '../../library/critic';
import type { Engine } from '../../library/engine';
import type { Client } from '../client';

/** The judge that the user chose. The client is asked each time, so no choice or key outlives its change. */
export class Judges {
  readonly #client: Client;
  readonly #engine: Engine;

  constructor(client: Client, engine: Engine) {
    this.#client = client;
    this.#engine = engine;
  }

  async setup(): Promise<JudgeSetup | null> {
    return this.#client.traits.isCompanion ? this.#client.ask('steplint/judge', {}) : null;
  }

  async requireSetup(): Promise<JudgeSetup> {
    const setup = await this.setup();
    if (!setup) throw new Error('No judge is chosen.');
    return setup;
  }

  async backendFor(judge: Judge): Promise<ChatBackend> {
    const key = isServed(judge) ? (await this.#client.endpointAt(judge.endpoint)).key : undefined;
    return this.#backend(judge, key);
  }

  async criticFor(judge: Judge, options: CriticOptions = {}): Promise<Critic> {
    const { endpoint, maxTokens, timeout } = judge;
    return this.#engine.critic(await this.backendFor(judge), {
      ...(endpoint === LOCAL_ENDPOINT && LOCAL_JUDGE_LIMITS),
      ...(timeout && { timeoutMs: 1000 * timeout }),
      maxTokens,
      ...options,
    });
  }

  /** Reading the cache needs no key, so opening a file never unlocks the keychain. Nor does it wait for a model. */
  async cacheOf(judge: Judge): Promise<Critic> {
    if (judge.endpoint === LOCAL_ENDPOINT && !(await this.#engine.localModels.has(judge.model))) {
      throw new Error(`${judge.model} is not ready.`);
    }
    return this.#engine.critic(await this.#backend(judge), { maxTokens: judge.maxTokens });
  }

  /** For the views of a whole run, which stand without it if no judge is chosen or ready. */
  async chosenCache(): Promise<Critic | undefined> {
    const setup = await this.setup();
    return setup ? this.cacheOf(setup).catch(() => undefined) : undefined;
  }

  async #backend({ endpoint: url, model, contextTokens }: Judge, key?: string): Promise<ChatBackend> {
    if (url === EDITOR_ENDPOINT)
      return { id: `${url} ${model}`, name: model, contextTokens, chat: relayedChat(this.#client, model) };
    if (url !== LOCAL_ENDPOINT) return openAiBackend({ url, key, model, contextTokens });
    const backend = await this.#engine.localModels.judge(model, { mayDownload: false });
    return { ...backend, contextTokens: contextTokens ?? backend.contextTokens };
  }
}

/** Only the client can reach the editor's own language models. A model's provider may ignore a cancellation. */
function relayedChat(client: Client, model: string): ChatBackend['chat'] {
  return async ({ messages }, { signal, onText }) => {
    signal.throwIfAborted();
    const cancellation = new CancellationTokenSource();
    const onPart = (piece: string): unknown => signal.aborted || onText(piece);
    const asking = client.ask('steplint/chat', { model, messages }, { token: cancellation.token, onPart });
    const reply = await unlessAborted(asking, signal).finally(() => signal.aborted && cancellation.cancel());
    if ('fault' in reply) throw new ChatError(reply.fault, reply.message);
    return reply;
  };
}
