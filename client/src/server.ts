import * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { CONFIG_NAME } from '../../server/src/protocol/config-name';
import {
  type InitializationOptions,
  type Overview,
  OVERVIEW_NOTIFICATION,
  type Requests,
} from '../../server/src/protocol/messages';
import { CHECKED_DOCUMENTS } from './documents';

/** The language server, started on first need, and its latest overview of each document. */
export class Server implements vscode.Disposable {
  readonly #module: string;
  readonly #overviews = new Map<string, Overview>();
  readonly #overviewEvents = new vscode.EventEmitter<Overview>();
  readonly #closings = vscode.workspace.onDidCloseTextDocument(({ uri }) =>
    this.#overviews.delete(uri.toString()),
  );
  #configWatcher: vscode.FileSystemWatcher | undefined;
  #client: Promise<LanguageClient> | undefined;

  readonly onOverview = this.#overviewEvents.event;

  constructor(context: vscode.ExtensionContext) {
    this.#module = context.asAbsolutePath('dist/language-server.js');
  }

  start(): Promise<LanguageClient> {
    return (this.#client ??= this.#launch());
  }

  async request<Method extends keyof Requests>(
    method: Method,
    params: Requests[Method]['params'],
  ): Promise<Requests[Method]['result']> {
    return (await this.start()).sendRequest(method, params);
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
  }

  async #launch(): Promise<LanguageClient> {
    const { LanguageClient, TransportKind } = await import('vscode-languageclient/node');
    this.#configWatcher = vscode.workspace.createFileSystemWatcher(`**/${CONFIG_NAME}`);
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
    await client.start();
    return client;
  }
}
