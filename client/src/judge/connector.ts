import * as vscode from 'vscode';
import { baseUrlOf, isLoopback, type ServedModel } from '../../../server/src/protocol/endpoints';
import { isServed, type Judge } from '../../../server/src/protocol/judging';
import { cancellably, showFailure, withoutLinks } from '../notices';
import type { Server } from '../server';
import type { Keys } from './keys';
import { saveJudge } from './settings';

const TITLE = 'Choose Judge';
const TRY_AGAIN = 'Try Again';
const ENTER_KEY = 'Enter a Key…';
const NAME_MODEL = 'Name the Model…';
const USE_ANYWAY = 'Use It Anyway';

/** Takes the user from a server to a judge that has answered. Each failure offers the ways on. */
export class Connector {
  readonly #server: Server;
  readonly #keys: Keys;

  constructor(server: Server, keys: Keys) {
    this.#server = server;
    this.#keys = keys;
  }

  async useServer(endpoint: string): Promise<void> {
    const model = await this.modelAt(endpoint, TITLE);
    if (model) await this.use({ endpoint, model: model.id, contextTokens: model.contextTokens });
  }

  /** Asks for the server's key if it may need one, and then for one of its models. */
  async modelAt(endpoint: string, title: string): Promise<ServedModel | undefined> {
    const lacksKey = !isLoopback(endpoint) && !this.#keys.endpoints.includes(endpoint);
    return lacksKey && !(await this.#askForKey(endpoint)) ? undefined : this.#chooseModel(endpoint, title);
  }

  /** Tests the connection, and saves the judge if it works or the user insists. False if it was not saved. */
  async use(judge: Judge): Promise<boolean> {
    const { endpoint, model, contextTokens } = judge;
    const test = await cancellably(`Testing ${model}`, (token) =>
      this.#server.request('steplint/testJudge', { endpoint, model, contextTokens }, token),
    );
    if (!test) return false;
    const isServer = isServed(judge);
    if (!test.works) {
      const ways = [TRY_AGAIN, ...(isServer ? [ENTER_KEY] : []), USE_ANYWAY];
      const choice = await showFailure(model, test.message, ...ways);
      if (await this.#isWorthRetrying(choice, endpoint)) return this.use(judge);
      if (choice !== USE_ANYWAY) return false;
    }
    if (isServer) await this.#keys.remember(endpoint);
    await saveJudge(judge);
    if (test.works)
      void vscode.window.showInformationMessage(withoutLinks(`${test.message} It is your judge.`));
    return true;
  }

  async #chooseModel(endpoint: string, title: string): Promise<ServedModel | undefined> {
    try {
      const models = await cancellably(`Asking ${endpoint} for its models`, (token) =>
        this.#server.request('steplint/listModels', { endpoint }, token),
      );
      if (models?.length === 0) throw new Error('The server has no model. Load one there first.');
      const offers = models?.map((model) => ({ label: model.id, model }));
      const options = { title, placeHolder: 'Which of its models?', ignoreFocusOut: true };
      return offers && (await vscode.window.showQuickPick(offers, options))?.model;
    } catch (error) {
      const choice = await showFailure(endpoint, error, TRY_AGAIN, ENTER_KEY, NAME_MODEL);
      if (await this.#isWorthRetrying(choice, endpoint)) return this.#chooseModel(endpoint, title);
      if (choice !== NAME_MODEL) return undefined;
      const id = await vscode.window.showInputBox({
        title,
        prompt: "The model's name",
        ignoreFocusOut: true,
      });
      return id?.trim() ? { id: id.trim(), contextTokens: null } : undefined;
    }
  }

  async #isWorthRetrying(choice: string | undefined, endpoint: string): Promise<boolean> {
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
    if (key !== undefined) await this.#keys.save(url, key.trim());
    return key !== undefined;
  }
}
