import { createWriteStream, existsSync, fstatSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { constants, tmpdir } from 'node:os';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import picomatch from 'picomatch';
import { glob, isDynamicPattern } from 'tinyglobby';
import { SKIPPED_FOLDERS, traceFilesIn } from '../../../analysis/find-files';
import type { FieldMap } from '../../../formats/field-map';
import { counted } from '../../../protocol/figures';
import { TRACE_DOCUMENT_NAME } from '../../../protocol/sniff';
import { STDIN_FOLDER } from '../../../workspace/locate';
import { tell } from '../terminal/output';
import { firstNames } from '../terminal/text';
import { failures } from './failures';

export interface Source {
  readonly path: string;
  /** What reports call it. */
  readonly name: string;
  /** It only turned up in a folder or under a pattern, and is no trace document of that folder's own. */
  readonly isIncidental?: boolean;
}

export const STDIN = '-';

const KILLED_BY_SIGNAL = 128;

/** The files that the arguments stand for, each once. An argument that stands for none is a failure. */
export async function findSources(args: readonly string[], map?: FieldMap): Promise<Source[]> {
  const sources = new Map<string, Source>();
  for (const arg of new Set(args)) {
    const found = await sourcesFor(arg, map);
    if (typeof found === 'string') failures.add({ file: arg, line: null, message: found });
    else
      for (const source of found) {
        const key = path.resolve(source.path);
        if (!sources.has(key) || !source.isIncidental) sources.set(key, source);
      }
  }
  return [...sources.values()];
}

/** The sources, or the reason that there are none. */
async function sourcesFor(arg: string, map?: FieldMap): Promise<Source[] | string> {
  if (arg === STDIN) return [{ path: await spoolStdin(), name: '<stdin>' }];
  const entry = await stat(arg).catch((error: unknown) => (error as NodeJS.ErrnoException).code);
  const exists = typeof entry === 'object';
  if (exists && entry.isDirectory())
    return foundIn(arg, await filesIn(arg, map)) ?? 'No trace found in this folder.';
  if (exists || !isDynamicPattern(arg))
    return entry === 'ENOENT' ? 'There is no such file or folder.' : [{ path: arg, name: arg }];
  const pattern = arg.split(path.sep).join('/');
  const matches = await glob(pattern, { absolute: path.isAbsolute(arg), ignore: SKIPPED_FOLDERS });
  return foundIn(picomatch.scan(pattern).base || '.', matches.sort()) ?? 'No file matches this pattern.';
}

function foundIn(folder: string, files: readonly string[]): Source[] | null {
  if (files.length === 0) return null;
  const inside = path.join(realpathSync(folder), path.sep);
  // A link may lead out of the folder, or to a file of another kind.
  const isOwnDocument = (real: string): boolean => real.startsWith(inside) && TRACE_DOCUMENT_NAME.test(real);
  return files.map((file) => ({
    path: file,
    name: file,
    isIncidental: !existsSync(file) || !isOwnDocument(realpathSync(file)),
  }));
}

async function filesIn(folder: string, map?: FieldMap): Promise<string[]> {
  const { chosen, passedOver } = await traceFilesIn(folder, map);
  if (passedOver.length > 0)
    tell(`Skipped ${counted(passedOver.length, 'file')} with no sign of a trace: ${firstNames(passedOver)}`);
  return chosen;
}

/** From a file, standard input gets every format and the same bound on memory. */
async function spoolStdin(): Promise<string> {
  const folder = mkdtempSync(path.join(tmpdir(), STDIN_FOLDER));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  for (const signal of ['SIGINT', 'SIGTERM'] as const) {
    process.on(signal, () => process.exit(KILLED_BY_SIGNAL + constants.signals[signal]));
  }
  const file = path.join(folder, 'stdin');
  // What is written from a private file stays private.
  const given = fstatSync(process.stdin.fd);
  await pipeline(process.stdin, createWriteStream(file, given.isFile() ? { mode: given.mode } : {}));
  return file;
}
