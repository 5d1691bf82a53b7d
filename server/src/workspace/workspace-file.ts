import path from 'node:path';
import { CONFIG_NAME } from '../protocol/config-name';
import { nearestFile } from './files/nearest-file';

let editorFolders: readonly string[] | undefined;

/** An editor's open folders take the place of the working folder, which says nothing about its user. */
export function useWorkspaceFolders(folders: readonly string[]): void {
  editorFolders = folders;
}

/** The file of this name that applies to a trace's file, or to loose text: the nearest above it, else above the workspace. */
export function workspaceFile(file: string | null, name: string): string | null {
  const own = file === null ? null : nearestFile(folderOf(file), name);
  const home = (file === null ? undefined : workspaceHolding(folderOf(file))) ?? workspaces()[0];
  return own ?? (home === undefined ? null : nearestFile(home, name));
}

/** Where to save a file of this name so that it applies to `file`: beside the config, else in the workspace that holds it. */
export function placeForWorkspaceFile(file: string, name: string): string {
  const folder = folderOf(file);
  const config = nearestFile(folder, CONFIG_NAME);
  const home = config === null ? (workspaceHolding(folder) ?? folder) : path.dirname(config);
  return nearestFile(folder, name) ?? path.join(home, name);
}

function workspaces(): readonly string[] {
  return editorFolders ?? [process.cwd()];
}

function workspaceHolding(folder: string): string | undefined {
  return workspaces().find((workspace) => (folder + path.sep).startsWith(workspace + path.sep));
}

function folderOf(file: string): string {
  return path.dirname(path.resolve(file));
}
