import { readdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { describeModel, isModelFile, type ModelDescription, type Precision } from '../onnx/convert/describe';
import { readJsonFile } from '../onnx/convert/json-file';
import { bytesToDownload } from '../hub/download';
import { fetchJsonFile, fetchListing, type Listing } from '../hub/listing';
import { HubError, isOffline } from '../hub/request';
import { cachedCopy, cachedListing } from '../hub/shared-cache';
import { isIntact } from '../hub/verify';
import { ModelDirectory } from './model-directory';
import { folderFingerprint, type ModelSource } from './source';

/** What getting a model would take. Finding out downloads only its config. */
export interface Inspection extends ModelDescription {
  /** The hub's commit, or the fingerprint of a folder's files. */
  readonly origin: string;
  /** Where the files are, or will be. */
  readonly folder: string;
  /** Of the files that are needed; null for a folder. */
  readonly listing: Listing | null;
  readonly downloadBytes: number;
  readonly licence: string | null;
  readonly results: readonly string[];
}

const CONFIG = 'config.json';
const CARD_LICENCE = /^---\r?\n(?:(?!---).*\r?\n)*?license: *["']?([^"'\r\n]+)/;

/** Rejects, naming the cause, if the model cannot be found or converted. */
export async function inspect(
  source: ModelSource,
  precision?: Precision,
  signal?: AbortSignal,
): Promise<Inspection> {
  if (source.kind === 'folder') return inspectFolder(source.name, precision);
  const directory = new ModelDirectory(source.name);
  // A second conversion of a model is of the same commit as the first.
  const [pinned] = await directory.entries();
  const all = await listingOf(source.id, pinned?.origin ?? source.revision, signal);
  const names = all.files.map(({ name }) => name);
  const description = describeModel(await configOf(all, signal), names, precision);
  const listing = { ...all, files: all.files.filter(({ name }) => isModelFile(name)) };
  const { commit: origin, licence, results } = listing;
  const folder = path.join(directory.downloads, origin);
  const downloadBytes = await bytesToDownload({ listing, folder });
  return { ...description, origin, folder, listing, downloadBytes, licence, results };
}

export function originOfFolder(folder: string): Promise<string> {
  return folderFingerprint(folder, isModelFile);
}

async function inspectFolder(folder: string, precision: Precision | undefined): Promise<Inspection> {
  const names = await readdir(folder);
  if (!names.includes(CONFIG)) throw new Error(`${folder} is not a model folder: it has no ${CONFIG}.`);
  const origin = await originOfFolder(folder);
  const description = describeModel(await readJsonFile(path.join(folder, CONFIG)), names, precision);
  const card = await readFile(path.join(folder, 'README.md'), 'utf8').catch(() => '');
  const licence = CARD_LICENCE.exec(card)?.[1] ?? null;
  return { ...description, origin, folder, listing: null, downloadBytes: 0, licence, results: [] };
}

async function listingOf(id: string, revision: string, signal?: AbortSignal): Promise<Listing> {
  try {
    return await fetchListing(id, revision, signal);
  } catch (error) {
    const isOutOfReach = error instanceof HubError && (error.isTransient || isOffline());
    const cached = isOutOfReach ? await cachedListing(id, revision) : null;
    if (cached) return cached;
    throw error;
  }
}

async function configOf(listing: Listing, signal?: AbortSignal): Promise<unknown> {
  const file = listing.files.find(({ name }) => name === CONFIG);
  if (!file) throw new Error(`${listing.id} is not a model that steplint can run: it has no ${CONFIG}.`);
  const cached = await cachedCopy(listing, file);
  const isCached = cached !== null && (await isIntact(cached, file));
  return isCached ? readJsonFile(cached) : fetchJsonFile(listing, CONFIG, signal);
}
