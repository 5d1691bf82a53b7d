import { mkdir, mkdtemp, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { sizeOf } from '../hub/verify';
import { retry } from '../retry';
import { storeFolder } from './cache-folder';
import { shortHash } from './source';

const VERSION = 1;
const SOURCE = 'source.json';
const ENTRY = 'entry.json';
const SCRATCH = /^\.scratch-(\d+)-/;
const STALE_LOCK_MS = 10_000;
const LOCK_POLL_MS = 200;

const versioned = z.looseObject({ version: z.number() });

const entrySchema = z.object({
  /** The hub's commit, or the fingerprint of a folder's files. */
  origin: z.string(),
  /** The conversion's options, as JSON. */
  options: z.string(),
  conversionVersion: z.number(),
  recipe: z.string(),
  parameters: z.number(),
  memoryBytes: z.number(),
  licence: z.string().nullable(),
  results: z.array(z.string()).readonly(),
  sizes: z.record(z.string(), z.number()),
});

export type ModelFacts = Omit<z.infer<typeof entrySchema>, 'sizes'>;

/** A finished conversion. */
export interface Entry extends ModelFacts {
  readonly folder: string;
  /** Differs whenever the converted weights may. */
  readonly fingerprint: string;
  readonly diskBytes: number;
}

/**
 * All that the store holds of one source: its conversions, and an unfinished download.
 * A conversion appears by one rename, so a reader needs no lock, and a kill leaves nothing that looks like a model.
 */
export class ModelDirectory {
  readonly name: string;
  readonly folder: string;
  readonly downloads: string;

  constructor(name: string) {
    this.name = name;
    const readable = path.basename(name).replace(/[^\w.-]+/g, '-');
    this.folder = path.join(storeFolder(), `${readable.slice(0, 40)}-${shortHash(name)}`);
    this.downloads = path.join(this.folder, 'download');
  }

  static async all(): Promise<ModelDirectory[]> {
    const directories: ModelDirectory[] = [];
    for (const folder of await namesIn(storeFolder())) {
      const source = await readVersioned(path.join(storeFolder(), folder, SOURCE)).catch(() => null);
      if (typeof source?.name === 'string') directories.push(new ModelDirectory(source.name));
    }
    return directories.sort((a, b) => a.name.localeCompare(b.name, 'en'));
  }

  /** One that has lost a file, or part of one, does not count. Rejects if a later steplint wrote one. */
  async entries(): Promise<Entry[]> {
    const entries: Entry[] = [];
    for (const name of (await namesIn(this.folder)).filter((each) => !each.startsWith('.'))) {
      const folder = path.join(this.folder, name);
      const parsed = entrySchema.safeParse(await readVersioned(path.join(folder, ENTRY)));
      if (!parsed.success) continue;
      const { sizes, ...facts } = parsed.data;
      const found = await sizesIn(folder);
      if (Object.entries(sizes).some(([file, size]) => found[file] !== size)) continue;
      entries.push({ ...facts, folder, fingerprint: name, diskBytes: total(sizes) });
    }
    return entries;
  }

  async diskBytes(): Promise<number> {
    return total(await sizesIn(this.folder));
  }

  /** The lock only saves work: hashes and renames keep the store right even if two processes both believe they hold it. */
  async locked<T>(work: () => Promise<T>, signal?: AbortSignal, onWait?: () => void): Promise<T> {
    const { lock } = await import('proper-lockfile');
    await mkdir(storeFolder(), { recursive: true });
    const options = { realpath: false, stale: STALE_LOCK_MS, onCompromised: () => undefined };
    // The work is inside the attempt, so that a cancellation cannot come between the lock and its release.
    const attempt = async (): Promise<T> => {
      const release = await lock(this.folder, options);
      return removeOrphans()
        .then(work)
        .finally(() => release().catch(() => undefined));
    };
    return retry(attempt, {
      attemptsFor: (error: NodeJS.ErrnoException) => (error.code === 'ELOCKED' ? Infinity : 1),
      firstWaitMs: LOCK_POLL_MS,
      factor: 1,
      signal,
      onRetry: onWait,
    });
  }

  async create(): Promise<void> {
    const file = path.join(this.folder, SOURCE);
    await mkdir(this.folder, { recursive: true });
    if (await readVersioned(file)) return;
    await writeFile(file, JSON.stringify({ version: VERSION, name: this.name }));
  }

  /** `fill` writes the model into an empty folder. */
  async add(facts: ModelFacts, fill: (folder: string) => Promise<unknown>): Promise<Entry> {
    const fingerprint = shortHash([this.name, facts.origin, facts.options, facts.conversionVersion]);
    const folder = path.join(this.folder, fingerprint);
    const scratch = await mkdtemp(scratchPrefix());
    try {
      await fill(scratch);
      const sizes = await sizesIn(scratch);
      const entry = JSON.stringify({ version: VERSION, ...facts, sizes });
      await writeFile(path.join(scratch, ENTRY), entry, { flush: true });
      const isMadeMeanwhile = (await this.entries()).some((each) => each.folder === folder);
      if (!isMadeMeanwhile) await discard(folder).then(() => rename(scratch, folder));
      return { ...facts, folder, fingerprint, diskBytes: total(sizes) };
    } finally {
      await rm(scratch, { recursive: true, force: true });
    }
  }

  /** Removes the directory if it holds only its source's name. */
  async removeIfEmpty(): Promise<void> {
    if (Object.keys(await sizesIn(this.folder)).every((file) => file === SOURCE)) await discard(this.folder);
  }
}

/** Moves the folder away first, so that a kill cannot leave half of it in place. */
export async function discard(folder: string): Promise<void> {
  if ((await sizeOf(folder)) === null) return;
  const scratch = scratchPrefix() + shortHash(folder);
  await rename(folder, scratch);
  await rm(scratch, { recursive: true, force: true });
}

function scratchPrefix(): string {
  return path.join(storeFolder(), `.scratch-${process.pid}-`);
}

/** Removes what killed processes were making. */
async function removeOrphans(): Promise<void> {
  for (const name of await namesIn(storeFolder())) {
    const owner = SCRATCH.exec(name)?.[1];
    if (owner && !isRunning(Number(owner)))
      await rm(path.join(storeFolder(), name), { recursive: true, force: true });
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** Null if the file is missing or damaged. */
async function readVersioned(file: string): Promise<Record<string, unknown> | null> {
  const value = await readFile(file, 'utf8')
    .then((text) => versioned.parse(JSON.parse(text)))
    .catch(() => null);
  if (value === null || value.version <= VERSION) return value;
  throw new Error(`${file} is from a later version of steplint. Update steplint, or remove the model.`);
}

async function sizesIn(folder: string): Promise<Record<string, number>> {
  const sizes: Record<string, number> = {};
  for (const each of await readdir(folder, { recursive: true, withFileTypes: true }).catch(() => [])) {
    const file = path.join(each.parentPath, each.name);
    if (each.isFile()) sizes[path.relative(folder, file)] = (await sizeOf(file)) ?? 0;
  }
  return sizes;
}

function namesIn(folder: string): Promise<string[]> {
  return readdir(folder).catch(() => []);
}

function total(sizes: Readonly<Record<string, number>>): number {
  return Object.values(sizes).reduce((sum, size) => sum + size, 0);
}
