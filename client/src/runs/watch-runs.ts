import * as vscode from 'vscode';
import { SETTING_FILES } from '../../../server/src/protocol/config-name';

/** A file that is being written changes many times a second. */
const SETTLING_MS = 700;
const MAY_HOLD_TRACES = /\.(?:jsonl?|ndjson|csv|tsv|eval|gz|trace|cot|md|txt)$/i;
const HIDDEN_OR_INSTALLED = /\/(?:\.|node_modules\/)/;

export interface Run {
  readonly uri: vscode.Uri;
  readonly isFolder: boolean;
}

export function isPartOf(file: vscode.Uri, { uri, isFolder }: Run): boolean {
  const [name, run] = [file.toString(), uri.toString()];
  if (name === run) return true;
  return (
    isFolder &&
    name.startsWith(`${run}/`) &&
    MAY_HOLD_TRACES.test(name) &&
    !HIDDEN_OR_INSTALLED.test(name.slice(run.length))
  );
}

/** Tells when a run's files change, and with `afresh`, when what they are checked by does. */
export function watchRuns(runs: readonly Run[], onChange: (afresh: boolean) => void): vscode.Disposable {
  let timer: NodeJS.Timeout | undefined;
  let isAfresh = false;
  const changed = (afresh: boolean): void => {
    isAfresh ||= afresh;
    timer ??= setTimeout(() => {
      onChange(isAfresh);
      [timer, isAfresh] = [undefined, false];
    }, SETTLING_MS);
  };
  return vscode.Disposable.from(
    ...runs.map((run) =>
      watch(
        // The whole folder, since a file's own name may read as a pattern.
        run.isFolder
          ? new vscode.RelativePattern(run.uri, '**')
          : new vscode.RelativePattern(vscode.Uri.joinPath(run.uri, '..'), '*'),
        (file) => isPartOf(file, run) && changed(false),
      ),
    ),
    watch(SETTING_FILES, () => changed(true)),
    vscode.workspace.onDidChangeConfiguration(
      (change) =>
        change.affectsConfiguration('steplint') &&
        !change.affectsConfiguration('steplint.judge') &&
        changed(true),
    ),
    { dispose: () => clearTimeout(timer) },
  );
}

function watch(pattern: vscode.GlobPattern, onEvent: (file: vscode.Uri) => unknown): vscode.Disposable {
  const watcher = vscode.workspace.createFileSystemWatcher(pattern);
  return vscode.Disposable.from(
    watcher,
    watcher.onDidChange(onEvent),
    watcher.onDidCreate(onEvent),
    watcher.onDidDelete(onEvent),
  );
}
