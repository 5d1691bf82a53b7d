import * as vscode from 'vscode';
import { addressOf } from './address';

/** A file that is being written, or typed in, changes many times a second. */
const SETTLING_MS = 300;

/** Tells when a data file that has an open record changes, on disk or in the editor. */
export function watchSources(onChange: (source: string) => void): vscode.Disposable {
  const watchers = new Map<string, vscode.Disposable>();
  const pending = new Set<string>();

  const changed = (uri: vscode.Uri): void => {
    const source = uri.toString();
    if (!watchers.has(source) || pending.has(source)) return;
    pending.add(source);
    setTimeout(() => {
      pending.delete(source);
      onChange(source);
    }, SETTLING_MS);
  };

  const watch = (source: vscode.Uri): vscode.Disposable => {
    if (source.scheme !== 'file') return vscode.Disposable.from();
    // The whole folder, since a file's own name may read as a pattern.
    const pattern = new vscode.RelativePattern(vscode.Uri.joinPath(source, '..'), '*');
    const watcher = vscode.workspace.createFileSystemWatcher(pattern);
    return vscode.Disposable.from(watcher, watcher.onDidChange(changed), watcher.onDidCreate(changed));
  };

  const keepUp = (): void => {
    const sources = new Set(
      vscode.workspace.textDocuments.flatMap(({ uri }) => addressOf(uri)?.source ?? []),
    );
    for (const source of sources)
      if (!watchers.has(source)) watchers.set(source, watch(vscode.Uri.parse(source)));
    for (const [source, watcher] of watchers) {
      if (sources.has(source)) continue;
      watcher.dispose();
      watchers.delete(source);
    }
  };

  keepUp();
  return vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument(keepUp),
    vscode.workspace.onDidCloseTextDocument(keepUp),
    vscode.workspace.onDidChangeTextDocument(({ document }) => changed(document.uri)),
    { dispose: () => watchers.forEach((watcher) => void watcher.dispose()) },
  );
}
