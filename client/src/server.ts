import * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { CONFIG_NAME } from '../../server/src/protocol/config-name';
import { CALIBRATION_NAME } from '../../server/src/protocol/labels';
import {
  CHAT_TEXT_NOTIFICATION,
  type ChatText,
  type ClientRequests,
  type InitializationOptions,
  JOB_NOTIFICATION,
  type JobEvent,
  type Overview,
  OVERVIEW_NOTIFICATION,
  type Requests,
} from '../../server/src/protocol/messages';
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
  readonly #closings = vscode.workspace.onDidCloseTextDocument(({ uri }) =>
    this.#overviews.delete(uri.toString()),
  );
  #configWatcher: vscode.FileSystemWatcher | undefined;
  #answers: Partial<Answers> = {};
  #client: Promise<LanguageClient> | undefined;

  readonly onOverview = this.#overviewEvents.event;
  readonly onJobEvent = this.#jobEvents.event;

  constructor(context: vscode.ExtensionContext) {
    this.#module = context.asAbsolutePath('dist/language-server.js');
  }

  start(): Promise<LanguageClient> {
    return (this.#client ??= this.#launch());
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
  answerWith(answers: Answers): void {
    this.#answers = answers;
  }

  async relayText(piece: ChatText): Promise<void> {
    await (await this.start()).sendNotification(CHAT_TEXT_NOTIFICATION, piece);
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
  }

  async #launch(): Promise<LanguageClient> {
    const { LanguageClient, TransportKind } = await import('vscode-languageclient/node');
    this.#configWatcher = vscode.workspace.createFileSystemWatcher(`**/{${CONFIG_NAME},${CALIBRATION_NAME}}`);
    const client = new LanguageClient(
      'steplint',
      'steplint',
      { module: this.#module, transport: TransportKind.ipc },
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
    for (const [method, answer] of Object.entries(this.#answers))
      client.onRequest<unknown, unknown>(method, answer);
    await client.start();
    return client;
  }
}
