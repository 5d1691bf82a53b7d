import { existsSync } from 'node:fs';
import path from 'node:path';
import { CONFIG_NAME } from '../protocol/config-name';

/** An editor's open folders. Without them, the working folder is the workspace. */
export type Folders = readonly string[] | undefined;

/** Starts the name of the temporary folder that holds standard input. What lies above it says nothing of that text. */
export const STDIN_FOLDER = 'steplint-stdin-';

/** The file of this name that applies to a trace's file, or to loose text: the nearest above it, else above the workspace. */
export function workspaceFile(file: string | null, name: string, folders?: Folders): string | null {
  const own = file === null ? null : nearestAbove(file, name);
  const home = (file === null ? undefined : holding(file, folders)) ?? (folders ?? [process.cwd()])[0];
  return own ?? (home === undefined ? null : nearestFile(home, name));
}

/** Where to save a file of this name so that it applies to `file`: beside the config, else in the workspace that holds it. */
export function placeForWorkspaceFile(file: string, name: string, folders?: Folders): string {
  const config = nearestAbove(file, CONFIG_NAME);
  const home = config === null ? (holding(file, folders) ?? folderOf(file)) : path.dirname(config);
  return nearestAbove(file, name) ?? path.join(home, name);
}

export function nearestAbove(file: string, name: string): string | null {
  return nearestFile(folderOf(file), name);
}

/** The file of that name in the folder, which is an absolute path, or in the nearest one above it. */
function nearestFile(folder: string, name: string): string | null {
  if (path.basename(folder).startsWith(STDIN_FOLDER)) return null;
  const candidate = path.join(folder, name);
  if (existsSync(candidate)) return candidate;
  return folder === path.dirname(folder) ? null : nearestFile(path.dirname(folder), name);
}

function holding(file: string, folders: readonly string[] = [process.cwd()]): string | undefined {
  return folders.find((folder) => (folderOf(file) + path.sep).startsWith(folder + path.sep));
}

function folderOf(file: string): string {
  return path.dirname(path.resolve(file));
}
