import { existsSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import path from 'node:path';
import { glob } from 'tinyglobby';
import { batchLineOf } from '../formats/apis/batch';
import type { FieldMap } from '../formats/field-map';
import { startOfText } from '../formats/files/file-bytes';
import { isWithin } from '../formats/files/within';
import { looksLikeTraces } from '../formats/sniff';
import { CONFIG_NAME } from '../protocol/config-name';
import { fieldMapOf } from '../workspace/config';
import { nearestAbove } from '../workspace/locate';
import type { FileInput } from './input';
import { recordsOf } from './read';

export const SKIPPED_FOLDERS = ['**/node_modules/**'];

const ALWAYS_READ =
  /\.(?:trace|cot|trace\.md|eval|traj|parquet|(?:jsonl|ndjson)(?:\.gz)?|(?:json|csv|tsv)\.gz)$/i;
const JSON_LINES = /\.jsonl$/i;
const MAYBE_RECORDS = /\.(?:json|csv|tsv)$/i;
const SOMETIMES_READ = /\.(?:json|csv|tsv|md|txt)$/i;
/** Enough to hold a first record whole. */
const SNIFFED_BYTES = 32 * 2 ** 20;

/** Whether to check a file that was merely opened. `name` is a path, or any other name. */
export async function holdsTraces(text: string, name: string): Promise<boolean> {
  // A broken config is reported on the files that are checked, not on every file beside it.
  return looksLikeTraces(text, name) || (await fieldMapOf(name).catch(() => undefined)) !== undefined;
}

/** Each is named by its path within the run's folder. A run that is no folder is one file, with an empty name. */
export async function runFiles(run: string): Promise<{ files: FileInput[]; passedOver: string[] }> {
  const isFolder = (await stat(run).catch(() => null))?.isDirectory();
  const { chosen, passedOver } = isFolder ? await traceFilesIn(run) : { chosen: [run], passedOver: [] };
  const nameOf = (file: string): string => path.relative(run, file).split(path.sep).join('/');
  return {
    files: chosen.map((file) => ({ path: file, name: nameOf(file) })),
    passedOver: passedOver.map(nameOf),
  };
}

/**
 * A folder also holds READMEs and settings, which are no fault of the user's. They are passed over.
 * Given `within`, no link is followed or read: those that are named like traces are chosen, for the caller to vet.
 */
export async function traceFilesIn(
  folder: string,
  map?: FieldMap,
  within?: string,
): Promise<{ chosen: string[]; passedOver: string[] }> {
  const options = { cwd: folder, ignore: SKIPPED_FOLDERS, followSymbolicLinks: within === undefined };
  const files = (await glob('**', options)).sort();
  const chosen: string[] = [];
  const passedOver: string[] = [];
  for (const file of files.map((relative) => path.join(folder, relative))) {
    if (JSON_LINES.test(file) && (await holdsBatchRequests(file, within))) continue;
    if (ALWAYS_READ.test(file)) chosen.push(file);
    // If the file or its config cannot be read, checking it will say why.
    else if (SOMETIMES_READ.test(file))
      ((await showsTraces(file, map, within).catch(() => true)) ? chosen : passedOver).push(file);
  }
  for (const relative of ['', ...(await glob('**', { ...options, onlyDirectories: true })).sort()])
    chosen.push(...(await unreachableIn(path.join(folder, relative), options.followSymbolicLinks)));
  return { chosen, passedOver };
}

/** A glob passes over a closed folder and a broken link in silence. Reading them as files says what is wrong. */
async function unreachableIn(folder: string, followsLinks: boolean): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => null);
  if (!entries) return [folder];
  return entries
    .filter((entry) => entry.isSymbolicLink() && ALWAYS_READ.test(entry.name) && !entry.name.startsWith('.'))
    .map(({ name }) => path.join(folder, name))
    .filter((link) => !followsLinks || !existsSync(link));
}

async function showsTraces(file: string, map?: FieldMap, within?: string): Promise<boolean> {
  if (map && MAYBE_RECORDS.test(file)) return true;
  const isConfigured = isWithin(within, nearestAbove(file, CONFIG_NAME) ?? file);
  return (isConfigured ? holdsTraces : looksLikeTraces)(
    await startOfText(file, SNIFFED_BYTES),
    path.resolve(file),
  );
}

/** The input of a Batch API job is read along with its results, and never alone. */
async function holdsBatchRequests(file: string, within?: string): Promise<boolean> {
  for await (const first of recordsOf({ path: file, name: file }, { within }))
    return batchLineOf(first)?.kind === 'request';
  return false;
}
