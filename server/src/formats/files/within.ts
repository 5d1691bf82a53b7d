import { realpathSync } from 'node:fs';
import path from 'node:path';

/** Whether a file exists and, with every link followed, lies in the folder, which is a real path. No folder allows any. */
export function isWithin(folder: string | undefined, file: string): boolean {
  if (folder === undefined) return true;
  // On Windows, even to look at another machine's share would log in there.
  if (driveOf(file) !== driveOf(folder)) return false;
  try {
    return path.join(realpathSync.native(file), path.sep).startsWith(path.join(folder, path.sep));
  } catch {
    return false;
  }
}

function driveOf(file: string): string {
  return path.parse(path.resolve(file)).root.toLowerCase();
}
