import * as vscode from 'vscode';
import { SETTING_FILES } from '../../server/src/protocol/config-name';
import { isFolder } from './documents';

/** A file that is being written changes many times a second. */
const SETTLING_MS = 500;
const MAY_HOLD_TRACES = /\.(?:jsonl?|ndjson|csv|tsv|eval|parquet|gz|traj|trace|cot|md|txt)$/i;
/** Hidden, installed, or our own, such as labels and their locks. */
const PASSED_OVER = /\/(?:\.|node_modules(?:\/|$))|\.steplint-/;

/** Tells when some files or folders change on disk, or a setting that they are checked by. */
export function watchFiles(
  uris: readonly vscode.Uri[],
  onChange: (isSetting: boolean) => void,
): vscode.Disposable {
  let timer: NodeJS.Timeout | undefined;
  let hasSetting = false;
  const changed = (isSetting: boolean): void => {
    hasSetting ||= isSetting;
    timer ??= setTimeout(() => {
      onChange(hasSetting);
      [timer, hasSetting] = [undefined, false];
    }, SETTLING_MS);
  };
  const onDisk = uris.filter(({ scheme }) => scheme === 'file');
  // The folder around a file, since its own name may read as a pattern. The workspace, for the folders above that.
  const patterns = [
    '**',
    ...onDisk.map((uri) => new vscode.RelativePattern(vscode.Uri.joinPath(uri, '..'), '*')),
    ...onDisk.filter(isFolder).map((uri) => new vscode.RelativePattern(uri, '**')),
  ];
  const onEvent = (file: vscode.Uri, event: FileEvent): void => {
    if (onDisk.some((uri) => concerns(uri, file, event))) changed(false);
  };
  return vscode.Disposable.from(
    ...patterns.map((pattern) => watch(pattern, onEvent)),
    watch(SETTING_FILES, () => changed(true)),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (['steplint.aggregate', 'steplint.scorer'].some((name) => change.affectsConfiguration(name)))
        changed(true);
    }),
    { dispose: () => clearTimeout(timer) },
  );
}

type FileEvent = 'changed' | 'created' | 'deleted';

/** A folder that is deleted, renamed or copied is one event, which names none of its files. */
export function concerns(watched: vscode.Uri, file: vscode.Uri, event: FileEvent): boolean {
  const [own, name] = [watched.toString(), file.toString()];
  const mayBeFolder = (): boolean => event === 'deleted' || (event === 'created' && isFolder(file));
  if (name === own) return event !== 'changed' || !isFolder(file);
  if (own.startsWith(`${name}/`)) return mayBeFolder();
  const isWithin = name.startsWith(`${own}/`) && !PASSED_OVER.test(name.slice(own.length));
  return isWithin && (MAY_HOLD_TRACES.test(name) || mayBeFolder());
}

export function watch(
  pattern: vscode.GlobPattern,
  onEvent: (file: vscode.Uri, event: FileEvent) => void,
): vscode.Disposable {
  const watcher = vscode.workspace.createFileSystemWatcher(pattern);
  watcher.onDidChange((file) => onEvent(file, 'changed'));
  watcher.onDidCreate((file) => onEvent(file, 'created'));
  watcher.onDidDelete((file) => onEvent(file, 'deleted'));
  return watcher;
}
