import path from 'node:path';
import { CONFIG_NAME } from '../protocol/config-name';
import { nearestFile } from '../runtime/files/nearest-file';

/**
 * The file of this name that applies to a trace's file: the nearest above it, else above the working folder.
 * Editors start their server in the workspace, so that also covers text that is not on disk.
 */
export function workspaceFile(file: string | null, name: string): string | null {
  const own = file === null ? null : nearestFile(folderOf(file), name);
  return own ?? nearestFile(process.cwd(), name);
}

/** Where to save a file of this name so that it applies to `file`. */
export function placeForWorkspaceFile(file: string, name: string): string {
  return nearestFile(folderOf(file), name) ?? path.join(workspaceOf(folderOf(file)), name);
}

/** The folder of the config; else the working folder if it holds this one; else this one. */
function workspaceOf(folder: string): string {
  const config = nearestFile(folder, CONFIG_NAME);
  if (config !== null) return path.dirname(config);
  return (folder + path.sep).startsWith(process.cwd() + path.sep) ? process.cwd() : folder;
}

function folderOf(file: string): string {
  return path.dirname(path.resolve(file));
}
