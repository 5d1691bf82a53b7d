import { realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import picomatch from 'picomatch';
import { glob } from 'tinyglobby';
import { SKIPPED_FOLDERS, traceFilesIn } from '../../analysis/find-files';
import type { FileInput } from '../../analysis/input';
import { fileFailure } from '../../analysis/read';
import type { FieldMap } from '../../formats/field-map';
import { isWithin } from '../../formats/files/within';
import type { Failure } from '../../protocol/report';

export interface Found {
  readonly files: readonly FileInput[];
  /** What turned up and is not read. */
  readonly refused: readonly Failure[];
}

const REFUSED = 'It is not read, since it is no plain file or leads out of the folder.';

/** The files that a file, a folder or a glob stands for. None lies outside `root`. Throws if there are none. */
export async function filesAt(root: string, given: string, map?: FieldMap): Promise<Found> {
  const nameOf = (file: string): string => slashed(path.relative(root, file));
  const isReadable = (file: string): boolean => isWithin(root, file) && statSync(file).isFile();
  const all = await candidates(root, given, map);
  const files = all.filter(isReadable).map((file) => ({ path: file, name: nameOf(file) }));
  if (files.length === 0) throw new Error(`No file of traces that can be read is at "${given}".`);
  return {
    files,
    refused: all.filter((file) => !isReadable(file)).map((file) => fileFailure(nameOf(file), REFUSED)),
  };
}

async function candidates(root: string, given: string, map?: FieldMap): Promise<string[]> {
  const target = path.resolve(root, given);
  if (isWithin(root, target)) {
    const real = realpathSync.native(target);
    return statSync(real).isDirectory() ? (await traceFilesIn(real, map, root)).chosen : [real];
  }
  const { base, glob: pattern } = picomatch.scan(slashed(given));
  const cwd = path.resolve(root, base);
  // One message for both, so that it tells nothing of what lies outside.
  if (pattern === '' || !isWithin(root, cwd))
    throw new Error(`"${given}" does not exist, or lies outside ${root}. Only that folder is read.`);
  // The pattern only sifts what is there. If it led the search, `..` within it could lead out.
  const real = realpathSync.native(cwd);
  const names = await glob('**', { cwd: real, ignore: SKIPPED_FOLDERS, followSymbolicLinks: false });
  const isMatch = picomatch(pattern);
  return names
    .filter((name) => isMatch(name))
    .sort()
    .map((name) => path.join(real, name));
}

function slashed(file: string): string {
  return file.split(path.sep).join('/');
}
