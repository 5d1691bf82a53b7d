import path from 'node:path';
import { URI } from 'vscode-uri';

/** The path of a file on disk. Anything else gets a bare name, so that no folder's config applies to it. */
export function fileOf(uri: string): string {
  const parsed = URI.parse(uri);
  return parsed.scheme === 'file' ? parsed.fsPath : path.posix.basename(parsed.path);
}
