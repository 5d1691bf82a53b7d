import path from 'node:path';
import { CONFIG_NAME } from '../protocol/config-name';
import { nearestFile } from './files/nearest-file';

/** An editor's open folders. Without them, the working folder is the workspace. */
export type Folders = readonly string[] | undefined;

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

function holding(file: string, folders: readonly string[] = [process.cwd()]): string | undefined {
  return folders.find((folder) => (folderOf(file) + path.sep).startsWith(folder + path.sep));
}

function folderOf(file: string): string {
  return path.dirname(path.resolve(file));
}
