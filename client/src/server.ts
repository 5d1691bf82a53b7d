import { homedir } from 'node:os';
import * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { SETTING_FILES } from '../../server/src/protocol/config-name';
import {
  type ClientRequests,
  type InitializationOptions,
  type PartOf,
  type Overview,
  OVERVIEW_NOTIFICATION,
  type Requests,
  SCORER_NOTIFICATION,
  VIEW_NOTIFICATION,
  type VisibleLines,
} from '../../server/src/protocol/messages';
import type { ScorerStatus } from '../../server/src/protocol/models';
import { partSender, request, type Watcher } from '../../server/src/protocol/requesting';
import { CHECKED_DOCUMENTS } from './documents';

type Answers = {
  readonly [Method in keyof ClientRequests]: (
    params: ClientRequests[Method]['params'],
    token: vscode.CancellationToken,
    sendPart: (part: PartOf<ClientRequests[Method]>) => void,
  ) => ClientRequests[Method]['result'] | Promise<ClientRequests[Method]['result']>;
};

/** The language server, started on first need, and its latest overview of each document. */
export class Server {
  readonly #context: vscode.ExtensionContext;
  readonly #overviews = new Map<string, Overview>();
  readonly #overviewEvents = new vscode.EventEmitter<Overview>();
  readonly #scorerEvents = new vscode.EventEmitter<ScorerStatus>();
  readonly #restartEvents = new vscode.EventEmitter<void>();
  #answers: Partial<Answers> = {};
  #client: Promise<LanguageClient> | undefined;

  readonly onOverview = this.#overviewEvents.event;
  readonly onScorerStatus = this.#scorerEvents.event;
  /** A server that has died and come back knows nothing of what it was told. */
  readonly onRestart = this.#restartEvents.event;

  constructor(context: vscode.ExtensionContext) {
    this.#context = context;
    context.subscriptions.push(
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.#overviews.delete(uri.toString())),
    );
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
    watcher?: Watcher<PartOf<Requests[Method]>>,
  ): Promise<Requests[Method]['result']> {
    return request(await this.start(), method, params, watcher);
  }

  /** Takes effect when the server starts. */
  answerWith(answers: Partial<Answers>): void {
    this.#answers = { ...this.#answers, ...answers };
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

  async #launch(): Promise<LanguageClient> {
    const { LanguageClient, State, TransportKind } = await import('vscode-languageclient/node');
    const fileEvents = vscode.workspace.createFileSystemWatcher(SETTING_FILES);
    this.#context.subscriptions.push(fileEvents);
    const client = new LanguageClient(
      'steplint',
      'steplint',
      // In the workspace, a folder named like the chosen model's hub id would take that model's place.
      {
        module: this.#context.asAbsolutePath('dist/language-server.js'),
        transport: TransportKind.ipc,
        options: { cwd: homedir(), env: proxyVariables() },
      },
      {
        documentSelector: CHECKED_DOCUMENTS,
        synchronize: { fileEvents },
        initializationOptions: { isCompanion: true } satisfies InitializationOptions,
      },
    );
    client.onNotification(OVERVIEW_NOTIFICATION, (overview: Overview) => {
      this.#overviews.set(overview.uri, overview);
      this.#overviewEvents.fire(overview);
    });
    client.onNotification(SCORER_NOTIFICATION, (status: ScorerStatus) => this.#scorerEvents.fire(status));
    for (const [method, answer] of Object.entries(this.#answers)) {
      client.onRequest<unknown, unknown>(method, (params: never, token: vscode.CancellationToken) =>
        answer(params, token, partSender(client, params)),
      );
    }
    await client.start();
    client.onDidChangeState(({ newState }) => newState === State.Running && this.#restartEvents.fire());
    return client;
  }
}

/** The editor's own proxy settings, for judges and downloads. A workspace's values are ignored. */
function proxyVariables(): Record<string, string> {
  const settings = vscode.workspace.getConfiguration('http');
  const proxy = settings.inspect<string>('proxy')?.globalValue;
  const exempt = settings.inspect<string[]>('noProxy')?.globalValue?.join();
  return { ...(proxy && { https_proxy: proxy, http_proxy: proxy }), ...(exempt && { no_proxy: exempt }) };
}
