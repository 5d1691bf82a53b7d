import path from 'node:path';
import * as vscode from 'vscode';
import {
  addressIn,
  type FoundRecord,
  RECORD_SCHEME,
  type RecordAddress,
  type RecordSource,
} from '../../../server/src/protocol/records';
import { findOpenDocument } from '../documents';

const NOT_FOR_A_NAME = /[^\p{L}\p{N}.#-]+/gu;
const LONGEST_NAME = 60;

/** The path is only for people: the tab shows the trace's id, and the breadcrumbs its file. */
export function recordUri(
  source: vscode.Uri,
  { id, record, trace }: Pick<FoundRecord, 'id' | 'record' | 'trace'>,
): vscode.Uri {
  const name =
    id === String(record) ? `record ${record + 1}` : id.replace(NOT_FOR_A_NAME, '_').slice(0, LONGEST_NAME);
  return vscode.Uri.from({
    scheme: RECORD_SCHEME,
    path: `/${nameOf(source)}/${name}.trace`,
    query: `${record}.${trace}@${source.toString()}`,
  });
}

export function addressOf(uri: vscode.Uri | undefined): RecordAddress | null {
  return uri?.scheme === RECORD_SCHEME ? addressIn(uri.query) : null;
}

export function recordSource(uri: string): RecordSource {
  const document = findOpenDocument(uri);
  return { uri, isUnsaved: document !== undefined && (document.isDirty || document.isUntitled) };
}

export function nameOf(uri: vscode.Uri): string {
  return path.posix.basename(uri.path);
}

/** The data file in the active tab, or the one behind it. A file too large for a document still has a tab. */
export function activeSource(): vscode.Uri | undefined {
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
  const hasUri = input instanceof vscode.TabInputText || input instanceof vscode.TabInputCustom;
  const address = hasUri ? addressOf(input.uri) : null;
  return address ? vscode.Uri.parse(address.source) : hasUri ? input.uri : undefined;
}
