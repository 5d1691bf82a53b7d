import { statSync } from 'node:fs';
import { LRUCache } from 'lru-cache';

const MOST_FILES = 32;

/** Makes `read` give the same value for a file until that changes. A failure is not kept, since it may pass. */
export function whileUnchanged<Value>(
  read: (file: string) => Promise<Value>,
): (file: string) => Promise<Value> {
  const known = new LRUCache<string, { stamp: string; value: Value }>({ max: MOST_FILES });
  return async (file) => {
    const { ino, size, mtimeMs, ctimeMs } = statSync(file);
    const stamp = [ino, size, mtimeMs, ctimeMs].join();
    const last = known.get(file);
    if (last?.stamp === stamp) return last.value;
    const value = await read(file);
    known.set(file, { stamp, value });
    return value;
  };
}
