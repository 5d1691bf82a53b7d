import { readdir, readFile, readlink } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import type { HubFile, Listing } from './listing';
import { sizeOf } from './verify';

// The cache that Python's huggingface_hub keeps. We read it and never write to it.

const HASH = /^(?:[0-9a-f]{40}|[0-9a-f]{64})$/;

/** Where a file of the right size lies, if one does. Its hash is still to be checked. */
export async function cachedCopy({ id, commit }: Listing, file: HubFile): Promise<string | null> {
  // Where there are no links, as often on Windows, a snapshot holds the files themselves.
  const places = [
    ...(HASH.test(file.hash) ? [path.join(folderOf(id), 'blobs', file.hash)] : []),
    path.join(folderOf(id), 'snapshots', commit, file.name),
  ];
  for (const place of places) if ((await sizeOf(place)) === file.size) return place;
  return null;
}

/** What the cache alone knows of a revision, for when the hub is out of reach. A file's link names its hash. */
export async function cachedListing(id: string, revision: string): Promise<Listing | null> {
  const named = await readFile(path.join(folderOf(id), 'refs', revision), 'utf8').catch(() => revision);
  const commit = named.trim();
  if (!HASH.test(commit)) return null;
  const snapshot = path.join(folderOf(id), 'snapshots', commit);
  const files: HubFile[] = [];
  for (const name of await readdir(snapshot).catch(() => [])) {
    const hash = path.basename(await readlink(path.join(snapshot, name)).catch(() => ''));
    const size = await sizeOf(path.join(snapshot, name));
    if (size !== null && HASH.test(hash)) files.push({ name, size, hash });
  }
  const hasWeights = files.some(({ name }) => name.endsWith('.safetensors'));
  return hasWeights ? { id, commit, files, licence: null, results: [] } : null;
}

function folderOf(id: string): string {
  const { HF_HUB_CACHE, HUGGINGFACE_HUB_CACHE, HF_HOME, XDG_CACHE_HOME } = process.env;
  const home = HF_HOME || path.join(XDG_CACHE_HOME || path.join(homedir(), '.cache'), 'huggingface');
  const cache = HF_HUB_CACHE || HUGGINGFACE_HUB_CACHE || path.join(home, 'hub');
  return path.resolve(cache.replace(/^~(?=[/\\])/, homedir()), `models--${id.replace('/', '--')}`);
}
