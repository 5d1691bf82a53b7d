import { existsSync } from 'node:fs';
import path from 'node:path';

/** Starts the name of the temporary folder that holds standard input. What lies above it says nothing of that text. */
export const STDIN_FOLDER = 'steplint-stdin-';

/** The file of that name in the folder, which is an absolute path, or in the nearest one above it. */
export function nearestFile(folder: string, name: string): string | null {
  if (path.basename(folder).startsWith(STDIN_FOLDER)) return null;
  const candidate = path.join(folder, name);
  if (existsSync(candidate)) return candidate;
  return folder === path.dirname(folder) ? null : nearestFile(path.dirname(folder), name);
}
