import * as vscode from 'vscode';
import { counted } from '../../../server/src/protocol/figures';
import { LABEL_FORMATS, LABELS_SUFFIX, type LabelFormat } from '../../../server/src/protocol/labels';
import { showFailure, withoutLinks } from '../notices';
import { activeSource, nameOf } from '../records/address';
import type { Server } from '../server';

export interface LabelledFiles {
  /** What to call them. */
  readonly label: string;
  readonly uris: readonly string[];
}

/** The given or active file, or all that have labels in the workspace. It asks only where those differ. */
export async function chooseFiles(given = activeSource()): Promise<LabelledFiles | undefined> {
  const sidecars = await vscode.workspace.findFiles(`**/*${LABELS_SUFFIX}`);
  const labelled = sidecars.map((uri) => uri.with({ path: uri.path.slice(0, -LABELS_SUFFIX.length) }));
  const exists = await Promise.all(labelled.map(isThere));
  const all = labelled
    .filter((_, index) => exists[index])
    .map(String)
    .sort();
  const choices = [
    ...(given ? [{ label: nameOf(given), uris: [given.toString()] }] : []),
    ...(all.some((uri) => uri !== given?.toString())
      ? [{ label: counted(all.length, 'labelled file'), uris: all }]
      : []),
  ];
  if (choices.length === 0) throw new Error('Open a file of labelled traces first.');
  return choices.length === 1
    ? choices[0]
    : vscode.window.showQuickPick(choices, { placeHolder: 'Which labels?' });
}

/** Into a new editor, so that nothing is overwritten. */
export async function exportLabels(server: Server): Promise<void> {
  const files = await chooseFiles();
  const formats = Object.entries(LABEL_FORMATS).map(([label, detail]) => ({ label, detail }));
  const format =
    files && (await vscode.window.showQuickPick(formats, { placeHolder: 'The format to export' }));
  if (!format) return;
  const { text, leftOut, problems } = await server.request('steplint/exportLabels', {
    uris: files.uris,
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
  const sidecarOf = (uri: vscode.Uri): vscode.Uri => uri.with({ path: uri.path + LABELS_SUFFIX });
  return vscode.workspace.onDidRenameFiles(async ({ files }) => {
    for (const { oldUri, newUri } of files) {
      if (!(await isThere(sidecarOf(oldUri)))) continue;
      await vscode.workspace.fs
        .rename(sidecarOf(oldUri), sidecarOf(newUri), { overwrite: false })
        .then(undefined, (error: unknown) =>
          showFailure(`The labels of ${nameOf(oldUri)} were not moved`, error),
        );
    }
  });
}

async function isThere(uri: vscode.Uri): Promise<boolean> {
  return vscode.workspace.fs.stat(uri).then(
    () => true,
    () => false,
  );
}
