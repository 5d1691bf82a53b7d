import path from 'node:path';
import { URI } from 'vscode-uri';
import { addressIn, RECORD_SCHEME } from '../../protocol/records';

/** The path of a file on disk. Anything else gets a bare name, so that no folder's config applies to it. */
export function fileOf(uri: string): string {
  const parsed = URI.parse(uri);
  return parsed.scheme === 'file' ? parsed.fsPath : path.posix.basename(parsed.path);
}

/** The file on disk that a document shows all or one record of; null if there is none. */
export function originOf(uri: string): string | null {
  const { scheme, query, fsPath } = URI.parse(uri);
  const address = scheme === RECORD_SCHEME ? addressIn(query) : null;
  return address ? originOf(address.source) : scheme === 'file' ? fsPath : null;
}
