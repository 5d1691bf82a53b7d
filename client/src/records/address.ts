import * as vscode from 'vscode';
import { addressIn, RECORD_SCHEME, type RecordSource } from '../../../server/src/protocol/records';
import { findOpenDocument } from '../documents';

/** The URI of a record's data file; undefined for any other document. */
export function sourceOf(uri: vscode.Uri): string | undefined {
  return uri.scheme === RECORD_SCHEME ? addressIn(uri.query)?.source : undefined;
}

export function recordSource(uri: string): RecordSource {
  const document = findOpenDocument(uri);
  return { uri, isUnsaved: document !== undefined && (document.isDirty || document.isUntitled) };
}

/** The data file in the active tab, or the one behind it. A file too large for a document still has a tab. */
export function activeSource(): vscode.Uri | undefined {
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
  if (!(input instanceof vscode.TabInputText || input instanceof vscode.TabInputCustom)) return undefined;
  const source = sourceOf(input.uri);
  return source === undefined ? input.uri : vscode.Uri.parse(source);
}
