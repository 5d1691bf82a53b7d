import {
  CodeActionKind,
  createConnection,
  DidChangeConfigurationNotification,
  type ServerCapabilities,
  TextDocumentSyncKind,
} from 'vscode-languageserver/node';
import { reasonOf } from '../../core/errors';
import type { BackgroundOptions } from '../../analysis/scorers/background-scorer';
import { DataFiles } from '../../features/records/data-files';
import { Engine } from '../library/engine';
import { Checkers } from './checkers';
import { Client } from './client';
import { answerCreditRequests } from './credit';
import { codeActions } from './features/code-actions';
import { codeLenses } from './features/code-lenses';
import { sourceAt } from './features/definition';
import { DISMISSAL_COMMANDS, runDismissalCommand } from './features/dismissals';
import { foldingRanges } from './features/folding';
import { hover } from './features/hover';
import { documentSymbols } from './features/outline';
import { shownTrace } from './features/overview';
import { Judges } from './judging/judges';
import { answerJudgeRequests } from './judge';
import { answerLabelRequests, answerTrustRequests } from './labelling';
import { answerPromptRequests } from './prompts';
import { answerRecordRequests } from './records';
import { answering } from './requests';
import { answerRunRequests } from './runs';
import { ActiveScorer } from './scoring/active-scorer';
import { answerModelRequests } from './models';
import { Sessions } from './sessions';
import type { Snapshot } from './snapshot';
import { originOf } from './uris';

const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental },
  hoverProvider: true,
  definitionProvider: true,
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
    const client = new Client(connection, params);
    const folders = params.workspaceFolders?.flatMap(({ uri }) => originOf(uri) ?? []);
    const engine = new Engine({
      cacheMegabytes: CACHE_MEGABYTES,
      folders: folders ?? (client.traits.isCompanion ? [] : undefined),
      onNotice: (message) => client.warn(message),
    });
    serve(client, engine, scorer);
    const capabilities = { ...CAPABILITIES, ...(client.traits.pullsDiagnostics && PULLED_DIAGNOSTICS) };
    return { capabilities, serverInfo: { name: 'steplint' } };
  });
  connection.listen();
}

function serve(client: Client, engine: Engine, scorer?: BackgroundOptions): void {
  const { connection, traits } = client;
  const scorers = new ActiveScorer(client, engine.analysis, scorer);
  const dataFiles = new DataFiles();
  const sources = { client, engine, scorers, judges: new Judges(client, engine) };
  const checkers = new Checkers(sources);
  const sessions = new Sessions(client, (document) => checkers.for(document));
  const services = { ...sources, checkers, sessions, dataFiles };
  const answer = answering(connection);
  const answerUrgently = answering(connection, (work) => engine.analysis.scheduler.urgently(work));

  const from = async <T>(uri: string, feature: (snapshot: Snapshot) => T): Promise<T | null> => {
    const snapshot = await sessions.snapshot(uri);
    return snapshot && feature(snapshot);
  };
  connection.onHover(({ textDocument, position }) =>
    from(textDocument.uri, (now) => hover(now, position, traits)),
  );
  connection.onDefinition(async ({ textDocument: { uri }, position }) => {
    const range = await from(uri, (now) => sourceAt(now, position));
    return range && { uri, range };
  });
  connection.onCodeAction(({ textDocument, range }) =>
    from(textDocument.uri, (now) => codeActions(now, range, traits)),
  );
  connection.onCodeLens(({ textDocument }) => from(textDocument.uri, (now) => codeLenses(now, traits)));
  connection.onDocumentSymbol(({ textDocument }) => from(textDocument.uri, documentSymbols));
  connection.onFoldingRanges(({ textDocument }) => from(textDocument.uri, foldingRanges));
  connection.languages.diagnostics.on(({ textDocument }) => sessions.pulledDiagnostics(textDocument.uri));
  connection.onExecuteCommand(async (params) => {
    await runDismissalCommand(params, engine.analysis.workspace).catch((error: unknown) =>
      connection.window.showErrorMessage(reasonOf(error)),
    );
    sessions.recheckAll();
  });
  answerUrgently('steplint/trace', ({ uri, position }) => from(uri, (now) => shownTrace(now, position)));
  answerUrgently('steplint/insist', ({ uri }) => {
    checkers.wanted.add(uri);
    sessions.recheck(uri);
  });
  answerRecordRequests(answerUrgently, answer, services);
  answerLabelRequests(answer, services);
  answerTrustRequests(answer, services);
  answerCreditRequests(answer, services);
  answerJudgeRequests(answer, services);
  answerRunRequests(answer, services);
  answerPromptRequests(answer, services);
  answerModelRequests(answer, services);

  connection.onInitialized(() => {
    if (!traits.registersForSettings) return;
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
}
