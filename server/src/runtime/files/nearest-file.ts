import { existsSync } from 'node:fs';
import path from 'node:path';

/** The file of that name in the folder, which is an absolute path, or in the nearest one above it. */
export function nearestFile(folder: string, name: string): string | null {
  const candidate = path.join(folder, name);
  if (existsSync(candidate)) return candidate;
  return folder === path.dirname(folder) ? null : nearestFile(path.dirname(folder), name);
}
