import { existsSync } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { CONFIG_NAME } from '../../../server/src/protocol/config-name';
import { TRACE_LANGUAGE } from '../../../server/src/protocol/messages';
import { looksLikeJson, looksLikeReasoning, looksLikeRecords } from '../../../server/src/protocol/sniff';
import { isDataDocument } from '../documents';
import { inform, registerCommands } from '../notices';
import type { Server } from '../server';

/** Typing adds less than this at a time, so a longer insertion is a paste. */
const SHORTEST_PASTE = 20;

/** Starts the server once a document holds traces, and treats pasted reasoning as a trace. */
export function registerDetection(server: Server): vscode.Disposable {
  const startIfNeeded = (document: vscode.TextDocument): void => {
    const holdsRecords =
      isDataDocument(document) && (looksLikeRecords(document.getText()) || isUnderConfig(document));
    if (document.languageId === TRACE_LANGUAGE || holdsRecords) void server.start();
  };
  // An editor that was open before the extension woke may already hold a paste.
  for (const document of vscode.workspace.textDocuments) {
    startIfNeeded(document);
    void adoptPaste(document);
  }
  return vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument(startIfNeeded),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (!contentChanges.some(({ text }) => text.length >= SHORTEST_PASTE)) return;
      startIfNeeded(document);
      void adoptPaste(document);
    }),
    registerCommands({
      checkFile: (uri?: vscode.Uri) => checkFile(server, uri),
    }),
  );
}

/** A config may name fields that no guess would find. */
function isUnderConfig({ uri }: vscode.TextDocument): boolean {
  const isInOrAbove = (folder: string): boolean =>
    existsSync(path.join(folder, CONFIG_NAME)) ||
    (folder !== path.dirname(folder) && isInOrAbove(path.dirname(folder)));
  return uri.scheme === 'file' && isInOrAbove(path.dirname(uri.fsPath));
}

async function adoptPaste(document: vscode.TextDocument): Promise<void> {
  if (!document.isUntitled || !['plaintext', 'markdown'].includes(document.languageId)) return;
  // It is named for a file already, as a prompt is, whose worked examples read as reasoning.
  if (path.isAbsolute(document.uri.fsPath)) return;
  if (!vscode.workspace.getConfiguration('steplint').get<boolean>('checkPastedText')) return;
  const text = document.getText();
  if (looksLikeReasoning(text) || (looksLikeJson(text) && looksLikeRecords(text))) await adopt(document);
}

async function checkFile(server: Server, uri: vscode.Uri | undefined): Promise<void> {
  const editor = uri ? await vscode.window.showTextDocument(uri) : vscode.window.activeTextEditor;
  if (!editor) {
    void inform('Open a file that holds reasoning, or paste some into a new editor.');
    return;
  }
  const document = isDataDocument(editor.document) ? editor.document : await adopt(editor.document);
  await server.request('steplint/insist', { uri: document.uri.toString() });
}

/** The language mode is the switch: it shows that a text is being checked, and changing it back stops that. */
async function adopt(document: vscode.TextDocument): Promise<vscode.TextDocument> {
  const language = looksLikeJson(document.getText()) ? 'jsonl' : TRACE_LANGUAGE;
  return vscode.languages.setTextDocumentLanguage(document, language);
}
