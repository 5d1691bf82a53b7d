import { statfs } from 'node:fs/promises';
import { totalmem } from 'node:os';
import { sizeText } from '../../protocol/models';
import type { Inspection } from './inspect';
import { storeFolder } from './cache-folder';

const ADVICE = 'Free some space, or set STEPLINT_CACHE_DIR to a folder on another disk.';

/** Refuses a model that could never run or never fit, before hours go into its download. */
export async function requireRoom(name: string, model: Inspection): Promise<void> {
  // What is free now says little about later, so this asks only what the machine or its container has at all.
  const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  if (model.memoryBytes > memory) {
    const need = sizeText(model.memoryBytes);
    throw new Error(`${name} needs about ${need} of memory, and this machine has ${sizeText(memory)}.`);
  }
  const { bavail, bsize } = await statfs(storeFolder());
  const needed = model.downloadBytes + model.convertedBytes;
  if (needed > bavail * bsize) {
    const free = `${storeFolder()} has ${sizeText(bavail * bsize)}`;
    throw new Error(`${name} needs about ${sizeText(needed)} of disk space, and ${free}. ${ADVICE}`);
  }
}

/** Puts a failure to write into plain words. */
export function explainWriteError(error: unknown, name: string): unknown {
  const { code = '', path: file = '' } = error as NodeJS.ErrnoException;
  if (/^(?:ENOSPC|EDQUOT|EFBIG)$/.test(code)) {
    const message = `The disk has no space left for ${name} in ${storeFolder()}. ${ADVICE}`;
    return new Error(message, { cause: error });
  }
  if (/^(?:EACCES|EPERM|EROFS|ENOTDIR|EEXIST)$/.test(code) && file.startsWith(storeFolder())) {
    const advice = 'Set STEPLINT_CACHE_DIR to a folder that can be.';
    return new Error(`${storeFolder()} cannot be written (${code}). ${advice}`, { cause: error });
  }
  return error;
}
