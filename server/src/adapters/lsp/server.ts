import {
  CodeActionKind,
  type Connection,
  createConnection,
  DidChangeConfigurationNotification,
  MessageType,
  type ServerCapabilities,
  ShowMessageNotification,
  TextDocuments,
  TextDocumentSyncKind,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { reasonOf } from '../../core/errors';
import type { BackgroundOptions } from '../../analysis/scorers/background-scorer';
import { DataFiles } from '../../features/records/data-files';
import { Engine } from '../library/engine';
import { Checkers } from './checkers';
import { type ClientTraits, traitsOf } from './client-traits';
import { answerCreditRequests } from './credit';
import { codeActions } from './features/code-actions';
import { codeLenses } from './features/code-lenses';
import { DISMISSAL_COMMANDS, runDismissalCommand } from './features/dismissals';
import { hover } from './features/hover';
import { documentSymbols, foldingRanges } from './features/outline';
import { shownTrace } from './features/overview';
import { Judges } from './judging/judges';
import { answerJudgeRequests } from './judging/requests';
import { Reviews } from './judging/reviews';
import { answerLabelRequests } from './labelling';
import { answerRecordRequests } from './records';
import { answering } from './requests';
import { answerRunRequests } from './runs';
import { ActiveScorer } from './scoring/active-scorer';
import { answerModelRequests } from './models';
import { Sessions } from './sessions';
import { DEFAULT_SETTINGS, fetchSettings, type Settings } from './settings';
import type { Snapshot } from './snapshot';
import { originOf } from './uris';

const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental },
  hoverProvider: true,
  codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] },
  codeLensProvider: {},
  documentSymbolProvider: { label: 'steplint' },
  foldingRangeProvider: true,
  executeCommandProvider: { commands: DISMISSAL_COMMANDS },
};

/** Enough for the largest run that the explorer lists. */
const CACHE_MEGABYTES = 512;

const PULLED_DIAGNOSTICS: ServerCapabilities = {
  diagnosticProvider: { identifier: 'steplint', interFileDependencies: false, workspaceDiagnostics: false },
};

/** Serves the Language Server Protocol, on standard input and output unless the process was forked for it. */
export function startServer(scorer?: BackgroundOptions): void {
  const isForked = process.argv.includes('--node-ipc');
  const connection = isForked ? createConnection() : createConnection(process.stdin, process.stdout);
  connection.onInitialize((params) => {
    const client = traitsOf(params);
    const folders = params.workspaceFolders?.flatMap(({ uri }) => originOf(uri) ?? []);
    const engine = new Engine({
      cacheMegabytes: CACHE_MEGABYTES,
      folders: folders ?? (client.isCompanion ? [] : undefined),
      onNotice: (message) =>
        void connection.sendNotification(ShowMessageNotification.type, {
          type: MessageType.Warning,
          message,
        }),
    });
    serve(connection, client, engine, scorer);
    const capabilities = { ...CAPABILITIES, ...(client.pullsDiagnostics && PULLED_DIAGNOSTICS) };
    return { capabilities, serverInfo: { name: 'steplint' } };
  });
  connection.listen();
}

function serve(
  connection: Connection,
  client: ClientTraits,
  engine: Engine,
  scorer?: BackgroundOptions,
): void {
  const scorers = new ActiveScorer(connection, client, engine.analysis, scorer);
  const dataFiles = new DataFiles();
  const answer = answering(connection, engine.analysis.scheduler);
  const documents = new TextDocuments(TextDocument);
  const judges = new Judges(connection, client, engine);
  const reviews = new Reviews(judges);
  const settingsOf = async (uri: string): Promise<Settings> =>
    client.hasSettings ? fetchSettings(connection, uri) : DEFAULT_SETTINGS;
  const checkers = new Checkers(engine, scorers, reviews, settingsOf);
  const sessions = new Sessions(connection, documents, client, (document) => checkers.for(document));

  const from = async <T>(uri: string, feature: (snapshot: Snapshot) => T): Promise<T | null> => {
    const snapshot = await sessions.snapshot(uri);
    return snapshot && feature(snapshot);
  };
  connection.onHover(({ textDocument, position }) =>
    from(textDocument.uri, (now) => hover(now, position, client)),
  );
  connection.onCodeAction(({ textDocument, range }) =>
    from(textDocument.uri, (now) => codeActions(now, range, client)),
  );
  connection.onCodeLens(({ textDocument }) => from(textDocument.uri, (now) => codeLenses(now, client)));
  connection.onDocumentSymbol(({ textDocument }) => from(textDocument.uri, documentSymbols));
  connection.onFoldingRanges(({ textDocument }) => from(textDocument.uri, foldingRanges));
  connection.languages.diagnostics.on(({ textDocument }) => sessions.pulledDiagnostics(textDocument.uri));
  connection.onExecuteCommand(async (params) => {
    await runDismissalCommand(params, engine.analysis.workspace.folders).catch((error: unknown) =>
      connection.window.showErrorMessage(reasonOf(error)),
    );
    sessions.recheckAll();
  });
  answer('steplint/trace', ({ uri, position }) => from(uri, (now) => shownTrace(now, position)));
  answer('steplint/insist', ({ uri }) => {
    checkers.insistOn(uri);
    sessions.recheck(uri);
    return null;
  });
  answerRecordRequests(answer, documents, dataFiles, () => sessions.recheckAll());
  answerLabelRequests(connection, { engine, scorers, judges, sessions });
  answerCreditRequests(answering(connection), engine);
  answerJudgeRequests(connection, { judges, reviews, scorers, sessions });
  answerRunRequests(connection, { engine, scorers, judges, settingsOf });
  answerModelRequests(connection, { engine, scorers, judges, checkers, sessions });

  connection.onInitialized(() => {
    if (!client.registersForSettings) return;
    void connection.client.register(DidChangeConfigurationNotification.type, { section: 'steplint' });
  });
  connection.onDidChangeConfiguration(() => {
    scorers.refresh();
    sessions.recheckAll();
  });
  connection.onDidChangeWatchedFiles(() => sessions.recheckAll());
  connection.onShutdown(() => {
    sessions.closeAll();
    dataFiles.close();
    scorers.dispose();
    engine.dispose();
  });
  documents.listen(connection);
}
