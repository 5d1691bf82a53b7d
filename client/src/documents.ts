import * as vscode from 'vscode';
import { TRACE_LANGUAGE } from '../../server/src/protocol/messages';
import { RECORD_SCHEME } from '../../server/src/protocol/records';
import type { Edit, Position, Range } from '../../server/src/protocol/report';

const DATA_DOCUMENTS = ['file', 'untitled'].flatMap((scheme) => [
  { scheme, language: 'json' },
  { scheme, language: 'jsonl' },
  { scheme, pattern: '**/*.{jsonl,ndjson,csv,tsv,CSV,TSV}' },
]);

/** Other schemes hold copies, such as the old side of a diff, whose findings would only repeat. */
export const CHECKED_DOCUMENTS = [
  ...['file', 'untitled', RECORD_SCHEME].map((scheme) => ({ scheme, language: TRACE_LANGUAGE })),
  ...DATA_DOCUMENTS,
];

export function isDataDocument(document: vscode.TextDocument): boolean {
  return vscode.languages.match(DATA_DOCUMENTS, document) > 0;
}

export function findOpenDocument(uri: string): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find((document) => document.uri.toString() === uri);
}

export async function isReadOnly({ uri }: vscode.TextDocument): Promise<boolean> {
  return vscode.workspace.fs.stat(uri).then(
    ({ permissions }) => permissions === vscode.FilePermission.Readonly,
    // An untitled or deleted file has nothing on disk, and its text can still be edited.
    () => false,
  );
}

export function toRange({ start, end }: Range): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}

/** As plain data, which can be sent. */
export function toPosition({ line, character }: Position): Position {
  return { line, character };
}

/** Makes the edits as one undoable change. */
export async function applyEdits(uri: vscode.Uri, edits: readonly Edit[]): Promise<boolean> {
  const change = new vscode.WorkspaceEdit();
  for (const { range, newText } of edits) change.replace(uri, toRange(range), newText);
  return vscode.workspace.applyEdit(change);
}

/** Brings a document forward in the column where it is already shown, if it is. */
export async function reveal(
  document: vscode.TextDocument,
  options: vscode.TextDocumentShowOptions = {},
): Promise<vscode.TextEditor> {
  const uri = document.uri.toString();
  const group = vscode.window.tabGroups.all.find(({ tabs }) =>
    tabs.some(({ input }) => input instanceof vscode.TabInputText && input.uri.toString() === uri),
  );
  return vscode.window.showTextDocument(document, { viewColumn: group?.viewColumn, ...options });
}
