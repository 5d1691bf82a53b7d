import {
  CodeLensRefreshRequest,
  DiagnosticRefreshRequest,
  type DocumentDiagnosticReport,
  TextDocuments,
} from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { OVERVIEW_NOTIFICATION } from '../../protocol/messages';
import { withoutVerdicts } from '../../features/labels/labelling';
import type { Client } from './client';
import { diagnostics } from './features/diagnostics';
import { overview } from './features/overview';
import { type Checker, Session } from './session';
import type { Snapshot } from './snapshot';

/** Keeps a session for each open document, and pushes its results to the client. */
export class Sessions {
  readonly documents = new TextDocuments(TextDocument);
  readonly #client: Client;
  readonly #sessions = new Map<string, Session>();
  #hidesScores = false;

  constructor(client: Client, checkerFor: (document: TextDocument) => Checker) {
    const { documents } = this;
    this.#client = client;
    documents.listen(client.connection);
    documents.onDidOpen(({ document }) => {
      this.#sessions.get(document.uri)?.close();
      const session = new Session(document, checkerFor(document), (now) => this.#publish(this.#shown(now)));
      this.#sessions.set(document.uri, session);
    });
    documents.onDidChangeContent(({ document }) => this.#sessions.get(document.uri)?.recheckAfterEdit());
    documents.onDidClose(({ document: { uri } }) => {
      this.#sessions.get(uri)?.close();
      this.#sessions.delete(uri);
      if (!client.traits.pullsDiagnostics) void client.connection.sendDiagnostics({ uri, diagnostics: [] });
    });
  }

  /** As the user may see it. */
  async snapshot(uri: string): Promise<Snapshot | null> {
    const snapshot = await this.fullSnapshot(uri);
    return snapshot && this.#shown(snapshot);
  }

  async fullSnapshot(uri: string): Promise<Snapshot | null> {
    return this.#sessions.get(uri)?.snapshot() ?? null;
  }

  /** A client that cannot be told to ask again waits for the whole result. */
  async pulledDiagnostics(uri: string): Promise<DocumentDiagnosticReport> {
    const snapshot = await this.#sessions.get(uri)?.snapshot(!this.#client.traits.refreshesDiagnostics);
    return { kind: 'full', items: snapshot ? diagnostics(snapshot) : [] };
  }

  /** From every feature at once, so that none can sway a labeller. */
  hideScores(isHidden: boolean): void {
    if (isHidden !== this.#hidesScores) this.recheckAll();
    this.#hidesScores = isHidden;
  }

  recheck(uri: string): void {
    this.#sessions.get(uri)?.recheck();
  }

  recheckAll(): void {
    for (const session of this.#sessions.values()) session.recheck();
  }

  recheckWhere(isDue: (snapshot: Snapshot) => boolean): void {
    for (const session of this.#sessions.values())
      if (session.current && isDue(session.current)) session.recheck();
  }

  closeAll(): void {
    for (const session of this.#sessions.values()) session.close();
    this.#sessions.clear();
  }

  #shown(snapshot: Snapshot): Snapshot {
    const { report } = snapshot;
    return this.#hidesScores
      ? { ...snapshot, report: { ...report, traces: report.traces.map(withoutVerdicts) } }
      : snapshot;
  }

  #publish(snapshot: Snapshot): void {
    const { uri, version } = snapshot;
    const { connection, traits } = this.#client;
    if (!traits.pullsDiagnostics)
      void connection.sendDiagnostics({ uri, version, diagnostics: diagnostics(snapshot) });
    else if (traits.refreshesDiagnostics)
      connection.sendRequest(DiagnosticRefreshRequest.type).catch(() => null);
    if (traits.isCompanion) void connection.sendNotification(OVERVIEW_NOTIFICATION, overview(snapshot));
    // Lenses are asked for after an edit, but not when scores arrive or settings change.
    if (traits.refreshesLenses) connection.sendRequest(CodeLensRefreshRequest.type).catch(() => null);
  }
}
