import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { counted } from '../../../server/src/protocol/figures';
import { LABEL_FORMATS, LABELS_SUFFIX, type LabelFormat } from '../../../server/src/protocol/labels';
import { nameOf } from '../documents';
import { showFailure, withoutLinks } from '../notices';
import { activeSource } from '../records/address';
import type { Server } from '../server';

export function sidecarOf(uri: vscode.Uri): vscode.Uri {
  return uri.with({ path: uri.path + LABELS_SUFFIX });
}

export function labelledName(files: readonly vscode.Uri[]): string {
  return files.length === 1 ? files.map(nameOf).join() : counted(files.length, 'labelled file');
}

/** The active file, or all that have labels in the workspace. It asks only where those differ. */
export async function chooseFiles(): Promise<readonly vscode.Uri[] | undefined> {
  const active = activeSource();
  const sidecars = await vscode.workspace.findFiles(`**/*${LABELS_SUFFIX}`);
  const all = sidecars
    .map((uri) => uri.with({ path: uri.path.slice(0, -LABELS_SUFFIX.length) }))
    .filter(({ fsPath }) => existsSync(fsPath))
    .sort();
  const hasOthers = all.some((uri) => uri.toString() !== active?.toString());
  if (!active && !hasOthers) throw new Error('Open a file of labelled traces first.');
  if (!active || !hasOthers) return active ? [active] : all;
  const choices = [[active], all].map((files) => ({ label: labelledName(files), files }));
  return (await vscode.window.showQuickPick(choices, { placeHolder: 'Which labels?' }))?.files;
}

/** Into a new editor, so that nothing is overwritten. */
export async function exportLabels(server: Server): Promise<void> {
  const files = await chooseFiles();
  const formats = Object.entries(LABEL_FORMATS).map(([label, detail]) => ({ label, detail }));
  const format =
    files && (await vscode.window.showQuickPick(formats, { placeHolder: 'The format to export' }));
  if (!format) return;
  const { text, leftOut, problems } = await server.request('steplint/exportLabels', {
    uris: files.map(String),
    format: format.label as LabelFormat,
  });
  if (text !== '') {
    await vscode.window.showTextDocument(
      await vscode.workspace.openTextDocument({ language: 'jsonl', content: text }),
    );
  }
  const notes = [
    ...(leftOut > 0
      ? [`Left out ${counted(leftOut, 'trace')} with unlabelled steps that this format cannot hold.`]
      : []),
    ...problems.slice(0, 1).map(({ file, message }) => `${file}: ${message}`),
  ];
  if (notes.length > 0) void vscode.window.showWarningMessage(withoutLinks(notes.join(' ')));
}

/** A file that is renamed in the editor takes its labels along. */
export function followRenames(): vscode.Disposable {
  return vscode.workspace.onDidRenameFiles(async ({ files }) => {
    for (const { oldUri, newUri } of files) {
      if (!existsSync(sidecarOf(oldUri).fsPath)) continue;
      await vscode.workspace.fs
        .rename(sidecarOf(oldUri), sidecarOf(newUri), { overwrite: false })
        .then(undefined, (error: unknown) =>
          showFailure(`The labels of ${nameOf(oldUri)} were not moved`, error),
        );
    }
  });
}
