import * as vscode from 'vscode';
import { isFolder, nameOf } from '../documents';

const EXTENSION = /(?:\.trace\.md|(?:\.[a-z]+)?\.gz|\.[a-z]+)$/i;
/** Its rows are written as JSON lines. */
const PARQUET = /^\.parquet$/i;

/** A file such as `run-filtered.jsonl`. A null extension keeps the run's own. */
export function besideRun(run: vscode.Uri, suffix: string, extension: string | null): vscode.Uri {
  const name = nameOf(run);
  const own = isFolder(run) ? '' : (EXTENSION.exec(name)?.[0] ?? '');
  const stem = name.slice(0, name.length - own.length);
  return vscode.Uri.joinPath(
    run,
    '..',
    `${stem}-${suffix}${extension ?? (PARQUET.test(own) ? '.jsonl' : own)}`,
  );
}
