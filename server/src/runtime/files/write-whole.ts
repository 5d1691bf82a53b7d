import { writeFile } from 'node:fs/promises';
import writeFileAtomic from 'write-file-atomic';

/** Gives the file all of the text or leaves it as it was. Its mode, owner and any symbolic link stay. */
export function writeWhole(file: string, text: string, { fsync = true } = {}): Promise<void> {
  // The library's own write does not notice when a full disk takes only part of the text.
  const options = { fsync, tmpfileCreated: (temporary: string) => writeFile(temporary, text) };
  return writeFileAtomic(file, '', options);
}
