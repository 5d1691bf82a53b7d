import { EventEmitter, once } from 'node:events';
import { stat } from 'node:fs/promises';
import { recordsOf } from '../../analysis/read';
import { applyEdits, type TextEdit } from '../../core/text/span';
import type { FieldMap } from '../../formats/field-map';
import { encodingOf } from '../../formats/files/file-bytes';
import { RecordIndex } from '../../formats/files/record-index';
import type { SourceRecord } from '../../formats/record';
import type { RecordCount } from '../../protocol/records';
import { replaceBytes } from '../../workspace/files/replace-bytes';
import { isWritable, READ_ONLY } from '../../workspace/files/write-whole';
import { isOpenForWriting, mayHaveUnseenWriter, STILL_WRITTEN } from '../../workspace/files/writers';
import { recordReader, type DataFile } from './data-file';

interface Scan {
  count: number;
  isFinal: boolean;
  readonly stop: AbortController;
}

/** How long a file counts as growing after its last write: if it was seen to grow, and if its writer could not be seen. */
const GROWING_MS = 30_000;
const UNSEEN_WRITER_MS = 3_600_000;

/** A file of any size on disk. Each call catches up with the file, and waits only for as much of it as it needs. */
export class DiskFile implements DataFile {
  readonly map: FieldMap | undefined;
  readonly read: DataFile['read'];
  readonly #path: string;
  readonly #index: RecordIndex;
  readonly #progress = new EventEmitter().setMaxListeners(0);
  #scan: Scan | undefined;
  /** The file's time after our own last save. */
  #savedAt: number | undefined;

  constructor(path: string, map: FieldMap | undefined) {
    this.map = map;
    this.read = recordReader(map);
    this.#path = path;
    this.#index = new RecordIndex(path, { map });
  }

  async record(index: number): Promise<SourceRecord | undefined> {
    await this.#scanPast(index);
    return this.#index.record(index);
  }

  async *records(signal?: AbortSignal): AsyncGenerator<SourceRecord> {
    for await (const record of recordsOf({ path: this.#path, name: this.#path }, { map: this.map })) {
      signal?.throwIfAborted();
      yield record;
    }
  }

  async count(): Promise<RecordCount> {
    const { count, isFinal } = await this.#scanPast(0);
    return { count, isFinal };
  }

  async readOnly(): Promise<string | null> {
    if (!(await isWritable(this.#path))) return READ_ONLY;
    return (await this.#isGrowing()) ? STILL_WRITTEN : null;
  }

  async edit({ index, text }: SourceRecord, edits: readonly TextEdit[]): Promise<[]> {
    const bytes = this.#index.byteSpan(index);
    if (!bytes) throw new Error('This record is still being written.');
    // The index may not yet have come to the byte that settles it.
    const encoding = await encodingOf(this.#path, 'plain');
    const [before, after] = [encoding.encode(text), encoding.encode(applyEdits(text, edits))];
    await replaceBytes(this.#path, { start: bytes.start, before, after });
    this.#savedAt = (await stat(this.#path)).mtimeMs;
    this.#scan?.stop.abort();
    return [];
  }

  async close(): Promise<void> {
    this.#scan?.stop.abort();
    await this.#index.close();
  }

  async #isGrowing(): Promise<boolean> {
    const { mtimeMs } = await stat(this.#path);
    const age = mtimeMs === this.#savedAt ? Infinity : Date.now() - mtimeMs;
    if (age < GROWING_MS && this.#index.hasGrown) return true;
    if (age < UNSEEN_WRITER_MS && (await mayHaveUnseenWriter(this.#path))) return true;
    return isOpenForWriting(this.#path);
  }

  async #scanPast(index: number): Promise<Scan> {
    const running =
      this.#scan && !this.#scan.isFinal && !this.#scan.stop.signal.aborted ? this.#scan : undefined;
    const scan = (this.#scan = running ?? this.#startScan());
    while (!scan.isFinal && scan.count <= index) await once(this.#progress, 'progress');
    return scan.stop.signal.aborted ? this.#scanPast(index) : scan;
  }

  #startScan(): Scan {
    const scan = { count: 0, isFinal: false, stop: new AbortController() };
    const advance = (isFinal: boolean): void => {
      Object.assign(scan, { count: this.#index.count, isFinal });
      this.#progress.emit('progress');
    };
    const end = (): void => advance(true);
    // It rejects only when it is stopped.
    this.#index.refresh(() => advance(false), scan.stop.signal).then(end, end);
    return scan;
  }
}
