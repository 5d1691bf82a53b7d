import { isDeepStrictEqual } from 'node:util';
import { LRUCache } from 'lru-cache';
import { fieldMapOf } from '../../workspace/config';
import { textFile, type TextFile } from './data-file';
import { DiskFile } from './disk-file';

const MOST_INDEXES = 8;

/** Keeps the indexes of the files whose records were opened lately. */
export class DataFiles {
  readonly #onDisk = new LRUCache<string, DiskFile>({
    max: MOST_INDEXES,
    dispose: (file) => void file.close(),
  });
  #lastText: { readonly name: string; readonly text: string; readonly file: TextFile } | undefined;

  async onDisk(file: string): Promise<DiskFile> {
    const map = await fieldMapOf(file);
    const known = this.#onDisk.get(file);
    if (known && isDeepStrictEqual(known.map, map)) return known;
    const opened = new DiskFile(file, map);
    this.#onDisk.set(file, opened);
    return opened;
  }

  /** `name` is a path, or any other name. */
  async ofText(name: string, text: string): Promise<TextFile> {
    const map = await fieldMapOf(name);
    const last = this.#lastText;
    if (last?.name === name && last.text === text && isDeepStrictEqual(last.file.map, map)) return last.file;
    this.#lastText = { name, text, file: textFile(text, name, map) };
    return this.#lastText.file;
  }

  close(): void {
    this.#onDisk.clear();
  }
}
