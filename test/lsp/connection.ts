import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import path from 'node:path';
import {
  type ClientCapabilities,
  createMessageConnection,
  type InitializeResult,
  type Position,
  type PublishDiagnosticsParams,
  StreamMessageReader,
  StreamMessageWriter,
  type TextDocumentContentChangeEvent,
  type TextEdit,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import {
  type Overview,
  OVERVIEW_NOTIFICATION,
  type PartOf,
  type Requests,
} from '../../server/src/protocol/messages';
import { request, type Watcher } from '../../server/src/protocol/requesting';
import { installationFolder } from '../../server/src/models/onnx/installation';
import { eventually } from '../support/eventually';

export const RICH_CLIENT = {
  capabilities: {
    workspace: { configuration: true, workspaceEdit: { documentChanges: true } },
    textDocument: { hover: { contentFormat: ['markdown'] } },
  } satisfies ClientCapabilities,
  initializationOptions: { isCompanion: true },
};

export type Client = Awaited<ReturnType<typeof connect>>;

/** Runs the built `steplint lsp --stdio` and talks to it as an editor does. */
export async function connect(
  initialization: object = { capabilities: {} },
  env: object = {},
  args: string[] = [],
) {
  const child = spawn(
    process.execPath,
    [path.join(installationFolder, 'dist/cli.js'), 'lsp', '--stdio', ...args],
    {
      stdio: ['pipe', 'pipe', 'inherit'],
      env: { ...process.env, ...env },
    },
  );
  const rpc = createMessageConnection(
    new StreamMessageReader(child.stdout),
    new StreamMessageWriter(child.stdin),
  );
  const published: PublishDiagnosticsParams[] = [];
  const overviews: Overview[] = [];
  const settings: Record<string, unknown> = {};
  let documentCount = 0;
  rpc.onNotification(
    'textDocument/publishDiagnostics',
    (params: PublishDiagnosticsParams) => void published.push(params),
  );
  const arrivals = new EventEmitter();
  rpc.onNotification(OVERVIEW_NOTIFICATION, (overview: Overview) => {
    overviews.push(overview);
    arrivals.emit('overview');
  });
  rpc.onRequest('workspace/configuration', () => [settings]);
  rpc.onRequest('steplint/judge', () => settings.judge ?? null);
  rpc.listen();
  const { capabilities } = await rpc.sendRequest<InitializeResult>('initialize', {
    processId: null,
    rootUri: null,
    ...initialization,
  });
  await rpc.sendNotification('initialized', {});

  async function open(text: string, name = 'a.trace', languageId = 'steplint-trace') {
    const uri = name.includes(':/') ? name : `untitled:${++documentCount}/${name}`;
    const document = TextDocument.create(uri, languageId, 1, text);
    await rpc.sendNotification('textDocument/didOpen', {
      textDocument: { uri, languageId, version: 1, text },
    });
    const isCurrent = (params: { uri: string; version?: number }) =>
      params.uri === uri && params.version === document.version;
    async function edit(change: TextDocumentContentChangeEvent) {
      const version = document.version + 1;
      TextDocument.update(document, [change], version);
      await rpc.sendNotification('textDocument/didChange', {
        textDocument: { uri, version },
        contentChanges: [change],
      });
    }
    return {
      uri,
      document,
      at: (needle: string): Position => document.positionAt(document.getText().indexOf(needle)),
      edited: (edits: TextEdit[]) => TextDocument.applyEdits(document, edits),
      ask: <T>(feature: string, params: object = {}) =>
        rpc.sendRequest<T>(`textDocument/${feature}`, { textDocument: { uri }, ...params }),
      diagnostics: () => eventually(() => found(published.findLast(isCurrent)).diagnostics),
      overview: () => eventually(() => found(overviews.findLast(isCurrent))),
      edit,
      change: (next: string) => edit({ text: next }),
      close: () => rpc.sendNotification('textDocument/didClose', { textDocument: { uri } }),
    };
  }

  /** The overview of the present text, as soon as it comes. */
  async function nextResult({ uri, document }: { uri: string; document: TextDocument }) {
    const current = () => overviews.findLast((each) => each.uri === uri && each.version === document.version);
    while (!current()) await once(arrivals, 'overview');
    return found(current());
  }

  /** Resolves to the exit status. */
  async function stop() {
    const exit = once(child, 'exit');
    await rpc.sendRequest('shutdown');
    await rpc.sendNotification('exit');
    const [status] = await exit;
    rpc.dispose();
    return status as number;
  }

  return {
    pid: String(child.pid),
    nextResult,
    rpc,
    request: <Method extends keyof Requests>(
      method: Method,
      params: Requests[Method]['params'],
      watcher?: Watcher<PartOf<Requests[Method]>>,
    ): Promise<Requests[Method]['result']> => request(rpc, method, params, watcher),
    capabilities,
    published,
    overviews,
    settings,
    open,
    stop,
  };
}

function found<T>(value: T | undefined): T {
  if (value === undefined) throw new Error('The server has sent nothing for this version.');
  return value;
}
