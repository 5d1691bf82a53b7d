import * as vscode from 'vscode';
import { withoutLinks } from '../notices';
import { nameOf } from '../records/address';
import type { Run } from './watch-runs';

const EXTENSION = /(?:\.trace\.md|(?:\.[a-z]+)?\.gz|\.[a-z]+)$/i;

/** Offers a name beside the run, such as `run-filtered.jsonl`. A null `extension` keeps the run's own. */
export async function askForTarget(
  { uri, isFolder }: Run,
  title: string,
  suffix: string,
  extension: string | null,
): Promise<vscode.Uri | undefined> {
  const name = nameOf(uri);
  const own = isFolder ? '' : (EXTENSION.exec(name)?.[0] ?? '');
  const offered = `${name.slice(0, name.length - own.length)}-${suffix}${extension ?? own}`;
  const target = await vscode.window.showSaveDialog({
    title,
    saveLabel: 'Export',
    defaultUri: vscode.Uri.joinPath(uri, '..', offered),
  });
  // In a remote window, the dialog also offers the user's own machine.
  if (target && target.scheme !== 'file')
    throw new Error('An export must go to the machine that holds the run.');
  return target;
}

export async function tellExported(message: string, target: vscode.Uri): Promise<void> {
  const offer = vscode.workspace.getWorkspaceFolder(target) ? ['Reveal'] : [];
  if (await vscode.window.showInformationMessage(withoutLinks(message), ...offer))
    await vscode.commands.executeCommand('revealInExplorer', target);
}
