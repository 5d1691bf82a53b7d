import { homedir } from 'node:os';
import * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { SETTING_FILES } from '../../server/src/protocol/config-name';
import {
  CHAT_TEXT_NOTIFICATION,
  type ChatText,
  type ClientRequests,
  type InitializationOptions,
  JOB_NOTIFICATION,
  type JobEvent,
  MODEL_PROGRESS_NOTIFICATION,
  type ModelJobProgress,
  type Overview,
  OVERVIEW_NOTIFICATION,
  type Requests,
  SCORER_NOTIFICATION,
  VIEW_NOTIFICATION,
  type VisibleLines,
} from '../../server/src/protocol/messages';
import type { ScorerStatus } from '../../server/src/protocol/models';
import { CHECKED_DOCUMENTS } from './documents';

type Answers = {
  readonly [Method in keyof ClientRequests]: (
    params: ClientRequests[Method]['params'],
    token: vscode.CancellationToken,
  ) => ClientRequests[Method]['result'] | Promise<ClientRequests[Method]['result']>;
};

/** The language server, started on first need, and its latest overview of each document. */
export class Server implements vscode.Disposable {
  readonly #module: string;
  readonly #overviews = new Map<string, Overview>();
  readonly #overviewEvents = new vscode.EventEmitter<Overview>();
  readonly #jobEvents = new vscode.EventEmitter<JobEvent>();
  readonly #modelEvents = new vscode.EventEmitter<ModelJobProgress>();
  readonly #scorerEvents = new vscode.EventEmitter<ScorerStatus>();
  readonly #restartEvents = new vscode.EventEmitter<void>();
  readonly #closings = vscode.workspace.onDidCloseTextDocument(({ uri }) =>
    this.#overviews.delete(uri.toString()),
  );
  #configWatcher: vscode.FileSystemWatcher | undefined;
  #answers: Partial<Answers> = {};
  #client: Promise<LanguageClient> | undefined;

  readonly onOverview = this.#overviewEvents.event;
  readonly onJobEvent = this.#jobEvents.event;
  readonly onModelProgress = this.#modelEvents.event;
  readonly onScorerStatus = this.#scorerEvents.event;
  /** A server that has died and come back knows nothing of what it was told. */
  readonly onRestart = this.#restartEvents.event;

  constructor(context: vscode.ExtensionContext) {
    this.#module = context.asAbsolutePath('dist/language-server.js');
  }

  start(): Promise<LanguageClient> {
    this.#client ??= this.#launch().catch((error: unknown) => {
      // The next need tries again.
      this.#client = undefined;
      throw error;
    });
    return this.#client;
  }

  async request<Method extends keyof Requests>(
    method: Method,
    params: Requests[Method]['params'],
    token?: vscode.CancellationToken,
  ): Promise<Requests[Method]['result']> {
    const client = await this.start();
    // A token that is undefined would be sent as a second parameter.
    return token ? client.sendRequest(method, params, token) : client.sendRequest(method, params);
  }

  /** Takes effect when the server starts. */
  answerWith(answers: Partial<Answers>): void {
    this.#answers = { ...this.#answers, ...answers };
  }

  async relayText(piece: ChatText): Promise<void> {
    await (await this.start()).sendNotification(CHAT_TEXT_NOTIFICATION, piece);
  }

  /** Does not start the server. */
  async tellView(visible: readonly VisibleLines[]): Promise<void> {
    await (await this.#client)?.sendNotification(VIEW_NOTIFICATION, { visible });
  }

  /** May be a few keystrokes old; its `version` tells. */
  overviewOf(document: vscode.TextDocument): Overview | undefined {
    return this.#overviews.get(document.uri.toString());
  }

  async stop(): Promise<void> {
    await (await this.#client)?.dispose();
  }

  dispose(): void {
    this.#closings.dispose();
    this.#configWatcher?.dispose();
    this.#overviewEvents.dispose();
    this.#jobEvents.dispose();
    this.#modelEvents.dispose();
    this.#scorerEvents.dispose();
    this.#restartEvents.dispose();
  }

  async #launch(): Promise<LanguageClient> {
    const { LanguageClient, State, TransportKind } = await import('vscode-languageclient/node');
    this.#configWatcher ??= vscode.workspace.createFileSystemWatcher(SETTING_FILES);
    const client = new LanguageClient(
      'steplint',
      'steplint',
      // In the workspace, a folder named like the chosen model's hub id would take that model's place.
      {
        module: this.#module,
        transport: TransportKind.ipc,
        options: { cwd: homedir(), env: proxyVariables() },
      },
      {
        documentSelector: CHECKED_DOCUMENTS,
        synchronize: { fileEvents: this.#configWatcher },
        initializationOptions: { isCompanion: true } satisfies InitializationOptions,
      },
    );
    client.onNotification(OVERVIEW_NOTIFICATION, (overview: Overview) => {
      this.#overviews.set(overview.uri, overview);
      this.#overviewEvents.fire(overview);
    });
    client.onNotification(JOB_NOTIFICATION, (event: JobEvent) => this.#jobEvents.fire(event));
    client.onNotification(MODEL_PROGRESS_NOTIFICATION, (event: ModelJobProgress) =>
      this.#modelEvents.fire(event),
    );
    client.onNotification(SCORER_NOTIFICATION, (status: ScorerStatus) => this.#scorerEvents.fire(status));
    for (const [method, answer] of Object.entries(this.#answers))
      client.onRequest<unknown, unknown>(method, answer);
    await client.start();
    client.onDidChangeState(({ newState }) => newState === State.Running && this.#restartEvents.fire());
    return client;
  }
}

/** The editor's own proxy setting, for model downloads. A workspace's value is ignored. */
function proxyVariables(): Record<string, string> {
  const proxy = vscode.workspace.getConfiguration('http').inspect<string>('proxy')?.globalValue;
  return proxy ? { https_proxy: proxy, http_proxy: proxy } : {};
}
