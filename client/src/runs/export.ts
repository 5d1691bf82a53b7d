import * as vscode from 'vscode';
import { nameOf } from '../documents';
import { inform } from '../notices';
import { besideRun } from './beside-run';

interface Export {
  readonly title: string;
  /** For a name beside the run, such as `run-filtered.jsonl`. */
  readonly suffix: string;
  /** Null keeps the run's own. */
  readonly extension: string | null;
  /** Gets the target's URI and name, and gives a sentence on what it wrote. */
  readonly write: (target: string, name: string) => Promise<string>;
}

/** Asks where an export from a run should go, writes it and says so. */
export async function exportFrom(
  run: vscode.Uri,
  { title, suffix, extension, write }: Export,
): Promise<void> {
  const defaultUri = besideRun(run, suffix, extension);
  const target = await vscode.window.showSaveDialog({ title, saveLabel: 'Export', defaultUri });
  if (!target) return;
  // In a remote window, the dialog also offers the user's own machine.
  if (target.scheme !== 'file') throw new Error('An export must go to the machine that holds the run.');
  const message = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: `Writing ${nameOf(target)}` },
    () => write(target.toString(), nameOf(target)),
  );
  const offer = vscode.workspace.getWorkspaceFolder(target) ? ['Reveal'] : [];
  if (await inform(message, ...offer)) await vscode.commands.executeCommand('revealInExplorer', target);
}
