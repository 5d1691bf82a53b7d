import * as vscode from 'vscode';
import type { TraceLocation } from '../../../server/src/protocol/records';
import { TRACE_DOCUMENT_NAME } from '../../../server/src/protocol/sniff';
import { reveal, toRange } from '../documents';
import { sayBriefly } from '../notices';
import type { Server } from '../server';
import { recordSource, recordUri } from './address';

const TOP = { line: 0, character: 0 };

/** Opens a trace of any file beside the active page, with the cursor on a step. Rejects, with the cause, if it is gone. */
export async function openTrace(
  server: Server,
  { uri, place, id, step }: TraceLocation,
  options: vscode.TextDocumentShowOptions = {},
): Promise<void> {
  const found = await server.request('steplint/findRecord', { source: recordSource(uri), query: { place } });
  if (!found) throw new Error('The file no longer has this trace.');
  if (found.id !== id) sayBriefly('the file has changed, and another trace is now in that place');
  const source = vscode.Uri.parse(uri);
  const isDocument = TRACE_DOCUMENT_NAME.test(source.path);
  const document = await vscode.workspace.openTextDocument(isDocument ? source : recordUri(source, found));
  const editor = await reveal(document, { preview: true, viewColumn: columnBesidePage(), ...options });
  const position = isDocument ? found.start : TOP;
  const shown = await server.request('steplint/trace', { uri: document.uri.toString(), position });
  if (!shown) return;
  const range = toRange((shown.trace.steps[step ?? -1] ?? shown.trace).range);
  editor.selection = new vscode.Selection(range.start, range.start);
  editor.revealRange(range, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
}

/** The page that asked stays in view. */
function columnBesidePage(): vscode.ViewColumn {
  const { activeTabGroup } = vscode.window.tabGroups;
  const isOnPage = activeTabGroup.activeTab?.input instanceof vscode.TabInputWebview;
  return isOnPage ? vscode.ViewColumn.Beside : activeTabGroup.viewColumn;
}
