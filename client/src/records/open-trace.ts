import * as vscode from 'vscode';
import type { TraceLocation } from '../../../server/src/protocol/records';
import { reveal, toPosition, toRange } from '../documents';
import { sayBriefly } from '../notices';
import type { Server } from '../server';
import { recordSource, recordUri } from './address';

const TRACE_DOCUMENT = /\.(?:trace|cot|trace\.md)$/i;

/** Opens a trace of any file beside the active tab, with the cursor on a step. Rejects, with the cause, if it is gone. */
export async function openTrace(
  server: Server,
  { uri, start, id, step }: TraceLocation,
  options: vscode.TextDocumentShowOptions = {},
): Promise<void> {
  const source = vscode.Uri.parse(uri);
  const isDocument = TRACE_DOCUMENT.test(source.path);
  const document = await vscode.workspace.openTextDocument(isDocument ? source : await asRecord());
  const viewColumn = columnBesidePage();
  const editor = await reveal(document, { preview: true, viewColumn, ...options });
  const position = isDocument ? start : toPosition(document.positionAt(0));
  const shown = await server.request('steplint/trace', { uri: document.uri.toString(), position });
  const range = shown && toRange((shown.trace.steps[step ?? -1] ?? shown.trace).range);
  if (!range) return;
  editor.selection = new vscode.Selection(range.start, range.start);
  editor.revealRange(range, vscode.TextEditorRevealType.InCenterIfOutsideViewport);

  async function asRecord(): Promise<vscode.Uri> {
    const query = { at: start, id };
    const found = await server.request('steplint/findRecord', { source: recordSource(uri), query });
    if (!found) throw new Error('The file no longer has this trace.');
    if (found.id !== id) sayBriefly('the file has changed, and another trace is now in that place');
    return recordUri(source, found);
  }
}

/** The page that asked stays in view. */
function columnBesidePage(): vscode.ViewColumn {
  const { activeTabGroup } = vscode.window.tabGroups;
  const isOnPage = activeTabGroup.activeTab?.input instanceof vscode.TabInputWebview;
  return isOnPage ? vscode.ViewColumn.Beside : activeTabGroup.viewColumn;
}
