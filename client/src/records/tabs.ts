import { isDeepStrictEqual } from 'node:util';
import PQueue from 'p-queue';
import * as vscode from 'vscode';
import type { OpenAction } from '../../../server/src/protocol/pages';
import {
  addressIn,
  type FoundRecord,
  GONE,
  RECORD_SCHEME,
  type RecordAddress,
  type RecordQuery,
  recordQuery,
  type TraceAnchor,
} from '../../../server/src/protocol/records';
import type { Range, TraceReport } from '../../../server/src/protocol/report';
import { hasCalls } from '../../../server/src/protocol/run-text';
import { TRACE_DOCUMENT_NAME } from '../../../server/src/protocol/sniff';
import { moveCursor, nameOf, reveal, tabUris } from '../documents';
import type { Server } from '../server';
import { recordSource, sourceOf } from './address';

const ANCHOR = 'anchor.v1 ';
const REVISION = 'revision.v1 ';
const NOT_FOR_A_NAME = /[^\p{L}\p{N}.#-]+/gu;
const LONGEST_NAME = 60;
const TOP = { line: 0, character: 0 };

/**
 * Which trace each record's tab shows, and which revision its edits started from. A tab's URI cannot change, so
 * what has become of its trace since it was opened is stored: tabs and their unsaved edits outlive a window.
 */
export class RecordTabs {
  readonly #server: Server;
  readonly #storage: vscode.Memento;
  /** A double click asks twice, and each would open a column of its own. */
  readonly #openings = new PQueue({ concurrency: 1 });

  constructor(server: Server, storage: vscode.Memento) {
    this.#server = server;
    this.#storage = storage;
  }

  addressOf(uri: vscode.Uri): RecordAddress | null {
    const opened = uri.scheme === RECORD_SCHEME ? addressIn(uri.query) : null;
    if (!opened) return null;
    return {
      source: recordSource(opened.source),
      anchor: this.#storage.get(ANCHOR + String(uri), opened.anchor),
    };
  }

  /** Notes what is newly known of a tab's trace. */
  follow(uri: vscode.Uri, news: Partial<TraceAnchor>): void {
    const known = this.addressOf(uri)?.anchor;
    const anchor = { ...known, ...news };
    // A record that has changed is no longer one of its copies.
    if (anchor.recordDigest !== known?.recordDigest) delete anchor.copy;
    if (!isDeepStrictEqual(anchor, known)) void this.#storage.update(ANCHOR + String(uri), anchor);
  }

  revisionOf(uri: vscode.Uri): string | null {
    return this.#storage.get(REVISION + String(uri), null);
  }

  setRevision(uri: vscode.Uri, revision: string | undefined): void {
    void this.#storage.update(REVISION + String(uri), revision);
  }

  /** The anchor of an edited trace stays, or its closed tab could not be reopened. */
  forget(uri: vscode.Uri): void {
    this.setRevision(uri, undefined);
    if (this.addressOf(uri)?.anchor.digest === addressIn(uri.query)?.anchor.digest)
      void this.#storage.update(ANCHOR + String(uri), undefined);
  }

  /** Shows the trace that a query finds, if any. */
  async open(source: vscode.Uri, query: RecordQuery): Promise<FoundRecord | null> {
    const found = await this.#find(source, query);
    if (!found) return null;
    const editor = await vscode.window.showTextDocument(await this.#uriFor(source, found), { preview: true });
    void this.#goToFault(editor);
    return found;
  }

  /** Opens a trace of any file beside the active page, with the cursor on a step. Rejects if it is gone. */
  openTrace(source: vscode.Uri, action: OpenAction): Promise<void> {
    return this.#openings.add(() => this.#openTrace(source, action));
  }

  async #openTrace(source: vscode.Uri, { trace: anchor, step, takeFocus }: OpenAction): Promise<void> {
    const found = await this.#find(source, { anchor });
    if (!found) throw new Error(GONE);
    const isDocument = TRACE_DOCUMENT_NAME.test(source.path);
    const document = await vscode.workspace.openTextDocument(
      isDocument ? source : await this.#uriFor(source, found),
    );
    const editor = await reveal(document, {
      preview: true,
      viewColumn: columnBesidePage(),
      preserveFocus: !takeFocus,
    });
    const position = isDocument ? found.start : TOP;
    const shown = await this.#server.request('steplint/trace', { uri: document.uri.toString(), position });
    if (shown) moveCursor(editor, placeOf(shown.trace, step));
  }

  /** An agent's run is long, so it opens where it went wrong, unless the cursor has been moved. */
  async #goToFault(editor: vscode.TextEditor): Promise<void> {
    const uri = editor.document.uri.toString();
    const trace = (await this.#server.request('steplint/trace', { uri, position: TOP }).catch(() => null))
      ?.trace;
    if (!trace || !hasCalls(trace) || !editor.selection.active.isEqual(new vscode.Position(0, 0))) return;
    const faults = trace.findings.filter(({ severity }) => severity !== 'info');
    const fault = faults.find(({ step }) => step === trace.firstError) ?? faults[0];
    if (fault) moveCursor(editor, fault.range);
  }

  async #find(source: vscode.Uri, query: RecordQuery): Promise<FoundRecord | null> {
    return vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: `Reading ${nameOf(source)}` },
      () => this.#server.request('steplint/findRecord', { source: recordSource(source.toString()), query }),
    );
  }

  /** That of the tab which shows the trace already, or else one that no other trace has. */
  async #uriFor(source: vscode.Uri, { anchor, id, hasOwnId }: FoundRecord): Promise<vscode.Uri> {
    const tabs = tabUris().filter((uri) => sourceOf(uri) === source.toString());
    for (const uri of tabs) {
      const known = this.addressOf(uri)?.anchor;
      if (!known || (known.digest !== anchor.digest && known.uniqueId !== id)) continue;
      if (isDeepStrictEqual((await this.#find(source, { anchor: known }))?.anchor.place, anchor.place))
        return uri;
    }
    // The path is only for people: the tab shows the trace's id, and the breadcrumbs its file.
    const name = hasOwnId
      ? id.replace(NOT_FOR_A_NAME, '_').slice(0, LONGEST_NAME)
      : `record ${anchor.place.record + 1}`;
    const path = `/${nameOf(source)}/${name}.trace`;
    for (let copy = 0; ; copy++) {
      const uri = vscode.Uri.from({
        scheme: RECORD_SCHEME,
        path,
        query: recordQuery(source.toString(), anchor, copy),
      });
      if (tabs.map(String).includes(String(uri)) || this.addressOf(uri)?.anchor.digest !== anchor.digest)
        continue;
      // What a closed tab with this URI knew may be of another copy of the record.
      void this.#storage.update(ANCHOR + String(uri), anchor);
      return uri;
    }
  }
}

/** A call can be longer than the window, so the cursor goes to the argument that is at fault. */
function placeOf(trace: TraceReport, index: number | null): Range {
  const step = trace.steps[index ?? -1];
  const fault = step?.call && trace.findings.find((each) => each.step === index && each.severity !== 'info');
  return (fault ?? step ?? trace).range;
}

/** The page that asked stays in view. */
function columnBesidePage(): vscode.ViewColumn {
  const { activeTabGroup } = vscode.window.tabGroups;
  const isOnPage = activeTabGroup.activeTab?.input instanceof vscode.TabInputWebview;
  return isOnPage ? vscode.ViewColumn.Beside : activeTabGroup.viewColumn;
}
