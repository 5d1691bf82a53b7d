import { createWriteStream } from 'node:fs';
import { copyFile, link, mkdir, rename, rm, symlink } from 'node:fs/promises';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { sizeText } from '../../protocol/models';
import { retry } from '../retry';
import type { HubFile, Listing } from './listing';
import { askHub, HubError, retryIfTransient } from './request';
import { cachedCopy } from './shared-cache';
import { isIntact, sizeOf } from './verify';

export interface Download {
  readonly listing: Listing;
  readonly folder: string;
  readonly signal?: AbortSignal;
}

const PARTIAL_CONTENT = 206;

class WrongHashError extends HubError {}

/** The second try is from nothing, in case the fault lay in what an earlier run left. */
const TWICE = { attemptsFor: (error: Error) => (error instanceof WrongHashError ? 2 : 1), firstWaitMs: 0 };

/** How much of the listed files is neither in the folder nor in the Hugging Face cache. */
export async function bytesToDownload({ listing, folder }: Download): Promise<number> {
  let bytes = 0;
  for (const file of listing.files) {
    if (await cachedCopy(listing, file)) continue;
    const target = path.join(folder, file.name);
    bytes += Math.max(0, file.size - ((await sizeOf(target)) ?? (await sizeOf(partOf(target))) ?? 0));
  }
  return bytes;
}

/** A file gets its name only once its hash is right. What a failure or a cancellation leaves is resumed next time. */
export async function downloadFiles(download: Download, onBytes: (soFar: number) => void): Promise<void> {
  const { listing, folder, signal } = download;
  await mkdir(folder, { recursive: true });
  let done = 0;
  const onFileBytes = (bytes: number): void => onBytes(done + bytes);
  for (const file of listing.files) {
    const target = path.join(folder, file.name);
    if (!(await isIntact(target, file, signal))) {
      await rm(target, { force: true });
      const cached = await cachedCopy(listing, file);
      if (cached && (await isIntact(cached, file, signal))) await linkOrCopy(cached, target);
      else await retry(() => downloadFile(file, download, onFileBytes), { ...TWICE, signal });
    }
    done += file.size;
  }
}

async function linkOrCopy(cached: string, target: string): Promise<void> {
  await symlink(cached, target)
    .catch(() => link(cached, target))
    .catch(() => copyFile(cached, target));
}

async function downloadFile(
  file: HubFile,
  download: Download,
  onBytes: (soFar: number) => void,
): Promise<void> {
  const target = path.join(download.folder, file.name);
  const part = partOf(target);
  const name = `${file.name} of ${download.listing.id}`;
  let furthest = -1;
  // An attempt that gets further than any before it is no failure, so a long download outlasts many breaks.
  const getFurther = async (): Promise<void> => {
    const reached = await append(file, part, download, onBytes);
    if (reached <= furthest) {
      const extent = `after ${sizeText(reached)} of ${sizeText(file.size)}`;
      throw new HubError(`The download of ${name} broke off ${extent}. Try again to resume it.`, true);
    }
    furthest = reached;
  };
  while (furthest < file.size) await retryIfTransient(getFurther, download.signal);
  if (await isIntact(part, file, download.signal)) return rename(part, target);
  await rm(part, { force: true });
  throw new WrongHashError(`${name} does not match its hash, so it was discarded.`);
}

/** Gives the size that the part has reached. */
async function append(
  { name, size }: HubFile,
  part: string,
  { listing: { id, commit }, signal }: Download,
  onBytes: (soFar: number) => void,
): Promise<number> {
  const fromByte = await sizeOf(part);
  if (fromByte !== null && fromByte >= size) return fromByte;
  const response = await askHub(`/${id}/resolve/${commit}/${name}`, { id, fromByte: fromByte ?? 0, signal });
  // A server may ignore the range and send the whole file.
  const resumes = response.status === PARTIAL_CONTENT;
  let bytes = resumes ? (fromByte ?? 0) : 0;

  /** Ends quietly when the connection breaks, so that all that has arrived is written. */
  async function* chunks(): AsyncGenerator<Uint8Array> {
    try {
      for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
        yield chunk;
        onBytes(Math.min(size, (bytes += chunk.length)));
        if (bytes > size) return;
      }
    } catch {
      return;
    }
  }
  if (response.ok) await pipeline(chunks, createWriteStream(part, { flags: resumes ? 'a' : 'w' }));
  return (await sizeOf(part)) ?? 0;
}

function partOf(target: string): string {
  return `${target}.part`;
}
