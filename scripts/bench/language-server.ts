import { EventEmitter, once } from 'node:events';
import path from 'node:path';
import {
  createMessageConnection,
  StreamMessageReader,
  StreamMessageWriter,
  type MessageConnection,
  type TextDocumentContentChangeEvent,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import type { Setup } from './benchmark';
import { startNode, type Measured } from './watch-process';

/** As much of the server's overview as every build sends. */
interface Overview {
  readonly uri: string;
  readonly version: number;
  readonly isComplete: boolean;
  readonly traces: readonly { readonly gutter: readonly { readonly kind: string }[] }[];
}

/** A build's language server, driven as the extension drives it. */
export class LanguageServer {
  readonly rpc: MessageConnection;
  readonly #overviews = new Map<string, Overview>();
  readonly #arrivals = new EventEmitter();
  #documentCount = 0;

  private constructor(readonly program: Measured) {
    const { stdin, stdout } = program.child;
    this.rpc = createMessageConnection(new StreamMessageReader(stdout), new StreamMessageWriter(stdin));
    this.rpc.onNotification('steplint/overview', (overview: Overview) => {
      this.#overviews.set(overview.uri, overview);
      this.#arrivals.emit('overview');
    });
    this.rpc.onRequest('workspace/configuration', () => [{}]);
    this.rpc.onRequest('steplint/judge', () => null);
    this.rpc.listen();
  }

  static async start(setup: Setup): Promise<LanguageServer> {
    const program = await startNode(setup, [path.join(setup.dist, 'cli.js'), 'lsp', '--stdio']);
    const server = new LanguageServer(program);
    await server.rpc.sendRequest('initialize', {
      processId: null,
      rootUri: null,
      capabilities: {
        workspace: { configuration: true, workspaceEdit: { documentChanges: true } },
        textDocument: { hover: { contentFormat: ['markdown'] } },
      },
      initializationOptions: { isCompanion: true },
    });
    await server.rpc.sendNotification('initialized', {});
    return server;
  }

  async open(text: string): Promise<TextDocument> {
    const [uri, languageId] = [`untitled:${++this.#documentCount}/a.trace`, 'steplint-trace'];
    await this.rpc.sendNotification('textDocument/didOpen', {
      textDocument: { uri, languageId, version: 1, text },
    });
    return TextDocument.create(uri, languageId, 1, text);
  }

  async edit(document: TextDocument, change: TextDocumentContentChangeEvent): Promise<void> {
    const { uri, version } = TextDocument.update(document, [change], document.version + 1);
    await this.rpc.sendNotification('textDocument/didChange', {
      textDocument: { uri, version },
      contentChanges: [change],
    });
  }

  close({ uri }: TextDocument): Promise<void> {
    return this.rpc.sendNotification('textDocument/didClose', { textDocument: { uri } });
  }

  /** The latest overview of the present text, as soon as there is one. */
  async overviewOf({ uri, version }: TextDocument, wanted: 'complete' | 'any'): Promise<Overview> {
    for (;;) {
      const overview = this.#overviews.get(uri);
      if (overview?.version === version && (overview.isComplete || wanted === 'any')) return overview;
      await once(this.#arrivals, 'overview');
    }
  }

  async stop(): Promise<void> {
    const exit = once(this.program.child, 'exit');
    await this.rpc.sendRequest('shutdown');
    await this.rpc.sendNotification('exit');
    await exit;
    this.rpc.dispose();
  }
}
