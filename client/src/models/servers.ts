import * as vscode from 'vscode';
import {
  baseUrlOf,
  isLoopback,
  LOCAL_TERMS,
  termsAt,
  type ChatModel,
  type ChatServer,
  type ServedModel,
} from '../../../server/src/protocol/endpoints';
import { EDITOR_ENDPOINT, type Judge, LOCAL_ENDPOINT } from '../../../server/src/protocol/judging';
import type { ModelUse } from '../../../server/src/protocol/models';
import type { Watcher } from '../../../server/src/protocol/requesting';
import { withNotification } from '../job';
import { showFailure, withoutLinks } from '../notices';
import type { Server } from '../server';
import { editorTerms } from './editor-models';
import type { Keys } from './keys';

export const TRY_AGAIN = 'Try Again';
export const ENTER_KEY = 'Enter a Key…';
const NAME_MODEL = 'Name the Model…';

/** Takes the user from a server's address to one of its models. Each failure offers the ways on. */
export class Servers {
  readonly #server: Server;
  readonly keys: Keys;

  constructor(server: Server, keys: Keys) {
    this.#server = server;
    this.keys = keys;
  }

  /** Looks for Ollama and LM Studio on this machine. */
  async find(watcher: Watcher<ChatServer>): Promise<void> {
    await this.#server.request('steplint/findServers', {}, watcher);
  }

  /** Asks for the server's key if it may need one, and then for one of its models. */
  async modelAt(endpoint: string, title: string, use: ModelUse = 'judge'): Promise<ServedModel | undefined> {
    const lacksKey = !isLoopback(endpoint) && !this.keys.endpoints.includes(endpoint);
    return lacksKey && !(await this.#askForKey(endpoint))
      ? undefined
      : this.#chooseModel(endpoint, title, use);
  }

  async #chooseModel(endpoint: string, title: string, use: ModelUse): Promise<ServedModel | undefined> {
    const options = { title, ignoreFocusOut: true };
    try {
      const models = await withNotification(`Asking ${endpoint} for its models`, (watcher) =>
        this.#modelsAt(endpoint, use, watcher),
      );
      if (models?.length === 0) throw new Error('The server has no suitable model. Load one there first.');
      const offers = models?.map((model) => ({ label: model.id, detail: model.terms, model }));
      const placeHolder = 'Which of its models?';
      return offers && (await vscode.window.showQuickPick(offers, { ...options, placeHolder }))?.model;
    } catch (error) {
      const choice = await showFailure(endpoint, error, TRY_AGAIN, ENTER_KEY, NAME_MODEL);
      if (await this.isWorthRetrying(choice, endpoint)) return this.#chooseModel(endpoint, title, use);
      if (choice !== NAME_MODEL) return undefined;
      const id = await vscode.window.showInputBox({ ...options, prompt: "The model's name" });
      return id?.trim() ? { id: id.trim(), contextTokens: null } : undefined;
    }
  }

  async #modelsAt(
    endpoint: string,
    use: ModelUse,
    watcher: Watcher,
  ): Promise<readonly (ServedModel & Partial<ChatModel>)[]> {
    if (use === 'scorer') return this.#server.request('steplint/listModels', { endpoint }, watcher);
    return (await this.#server.request('steplint/describeServer', { endpoint }, watcher)).models;
  }

  /** What a model costs, and where the text goes. Only a server on this machine can tell more than its address. */
  async termsOf({ endpoint, model }: Judge, watcher: Watcher): Promise<string> {
    if (endpoint === LOCAL_ENDPOINT) return LOCAL_TERMS;
    if (endpoint === EDITOR_ENDPOINT) return editorTerms(model);
    const models = isLoopback(endpoint)
      ? await this.#modelsAt(endpoint, 'judge', watcher).catch(() => [])
      : [];
    return models.find(({ id }) => id === model)?.terms ?? termsAt(endpoint);
  }

  async isWorthRetrying(choice: string | undefined, endpoint: string): Promise<boolean> {
    return choice === TRY_AGAIN || (choice === ENTER_KEY && this.#askForKey(endpoint));
  }

  /** False if the user backs out. */
  async #askForKey(endpoint: string): Promise<boolean> {
    const url = baseUrlOf(endpoint);
    const caution = url.startsWith('http:') && !isLoopback(url) ? ' This address is not encrypted.' : '';
    const key = await vscode.window.showInputBox({
      prompt: withoutLinks(`The key for ${url}, if it needs one. It is sent nowhere else.${caution}`),
      password: true,
      ignoreFocusOut: true,
    });
    if (key !== undefined) await this.keys.save(url, key.trim());
    return key !== undefined;
  }
}
