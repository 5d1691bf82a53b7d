import { statSync } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import type { Place } from '../../server/src/protocol/judging';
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

export function editorsOf(uri: string): vscode.TextEditor[] {
  return vscode.window.visibleTextEditors.filter(({ document }) => document.uri.toString() === uri);
}

/** Draws a style anew in every visible editor. */
export function decorate(
  style: vscode.TextEditorDecorationType,
  placesIn: (editor: vscode.TextEditor) => vscode.Range[] | vscode.DecorationOptions[],
): void {
  for (const editor of vscode.window.visibleTextEditors) editor.setDecorations(style, placesIn(editor));
}

export function allTabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs);
}

/** Of the text in all tabs, with both sides of a comparison. */
export function tabUris(): vscode.Uri[] {
  return allTabs().flatMap(({ input }) => {
    if (input instanceof vscode.TabInputTextDiff) return [input.original, input.modified];
    return input instanceof vscode.TabInputText ? input.uri : [];
  });
}

export function nameOf(uri: vscode.Uri): string {
  return path.posix.basename(uri.path);
}

export function isFolder({ fsPath }: vscode.Uri): boolean {
  try {
    return statSync(fsPath).isDirectory();
  } catch {
    return false;
  }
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

/** What a command is about: the place that it was given, else the cursor. A menu passes a Uri, which is the active editor's. */
export function placeFrom(given: Place | vscode.Uri | undefined): Place | undefined {
  if (given && !(given instanceof vscode.Uri)) return given;
  const editor = vscode.window.activeTextEditor;
  return editor && { uri: editor.document.uri.toString(), position: toPosition(editor.selection.active) };
}

/** Puts the cursor at a range's start, and brings the range into view. */
export function moveCursor(editor: vscode.TextEditor, range: Range): void {
  const { start } = toRange(range);
  editor.selection = new vscode.Selection(start, start);
  editor.revealRange(toRange(range), vscode.TextEditorRevealType.InCenterIfOutsideViewport);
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
  const tab = allTabs().find(
    ({ input }) => input instanceof vscode.TabInputText && input.uri.toString() === uri,
  );
  return vscode.window.showTextDocument(document, { viewColumn: tab?.group.viewColumn, ...options });
}
