import type { Stats } from 'node:fs';
import { stat } from 'node:fs/promises';
import PQueue from 'p-queue';
import type { Span } from '../../core/text/span';
import { Cutter } from '../cutting/cutter';
import { unreadableRecord, type ReadOptions, type SourceRecord } from '../record';
import { BatchInput } from './batch-input';
import { Transcoder } from './encoding';
import { fileChunks, packagingOf, placed, readBytes, readFailure, type FileRecord } from './file-bytes';
import { fileRecords } from './file-records';

/** Where each record of a file lies, so that any one can be fetched without holding the file in memory. */
export class RecordIndex {
  #scan = newScan();
  readonly #refreshes = new PQueue({ concurrency: 1 });
  #hasGrown = false;
  /** An archive can only be read forwards, so this stays where the last fetch left it. */
  #cursor: { records: AsyncGenerator<SourceRecord>; next: number } | undefined;

  constructor(
    private readonly path: string,
    private readonly options: ReadOptions = {},
  ) {}

  /** The records found so far. It grows while `refresh` runs. */
  get count(): number {
    return this.#scan.count + (this.#scan.ending ? 1 : 0);
  }

  /** Whether the last change that `refresh` met only added to the file's end. */
  get hasGrown(): boolean {
    return this.#hasGrown;
  }

  /** Brings the index up to date. It reads only what was appended, if it can. A failure to read becomes the last record. */
  refresh(onProgress?: (count: number) => void, signal?: AbortSignal): Promise<void> {
    return this.#refreshes.add(() => this.#refresh(() => onProgress?.(this.count), signal));
  }

  async record(index: number): Promise<SourceRecord | undefined> {
    const scan = this.#scan;
    const { count, ending, unreadable, places, requests, sample, isArchive, transcoder } = scan;
    if (index === count) return ending;
    if (index < 0 || index > count) return undefined;
    if (isArchive) return this.#fromArchive(index);
    const held = scan.latestRun?.deref();
    if (held?.index === index) return held;
    const bytes = this.byteSpan(index);
    if (!bytes || !sample) return unreadable.get(index);
    const at = index * PLACE_SIZE;
    const [offset = 0, line = 0, character = 0] = places.slice(at + 2, at + PLACE_SIZE);
    const text = transcoder.encoding.decode(await readBytes(this.path, bytes));
    const batch = (this.#scan.batch ??= new BatchInput(this.path));
    const request = requests.has(index) && { request: requests.get(index) };
    const record = { ...sample, ...request, index, text, offset, start: { line, character } };
    hold(scan, record);
    return batch.join(record);
  }

  /** The bytes that hold a record's text; undefined in an archive, and for a record that could not be read. */
  byteSpan(index: number): Span | undefined {
    const [start, end] = this.#scan.places.slice(index * PLACE_SIZE, index * PLACE_SIZE + 2);
    if (start === undefined || end === undefined || this.#scan.unreadable.has(index)) return undefined;
    return { start, end };
  }

  /** Closes the file, which only an archive keeps open. */
  async close(): Promise<void> {
    const cursor = this.#cursor;
    this.#cursor = undefined;
    await cursor?.records.return(undefined);
  }

  async #refresh(report: () => void, signal?: AbortSignal): Promise<void> {
    try {
      const stats = await stat(this.path);
      const { stats: known } = this.#scan;
      if (known?.size === stats.size && known.mtimeMs === stats.mtimeMs && known.ino === stats.ino) return;
      this.#hasGrown = await this.#onlyGrew(stats);
      if (!this.#hasGrown || !this.#scan.cutter?.resumable) {
        await this.close();
        this.#scan = newScan((await packagingOf(this.path)) !== 'plain');
      }
      this.#scan.stats = this.#scan.ending = undefined;
      await (this.#scan.isArchive ? this.#countArchive(report, signal) : this.#readOn(report, signal));
      this.#scan.stats = stats;
    } catch (error) {
      signal?.throwIfAborted();
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') this.#scan = newScan();
      this.#scan.stats = undefined;
      this.#scan.ending = unreadableRecord(readFailure(error), this.#scan.count);
    }
    report();
  }

  /** An edit that moves any record also moves the bytes at which the last scan stopped. */
  async #onlyGrew({ size, ino }: Stats): Promise<boolean> {
    const { stats, scanned, lastBytes } = this.#scan;
    if (stats?.ino !== ino || size <= stats.size) return false;
    const bytes = await readBytes(this.path, { start: scanned - lastBytes.length, end: scanned });
    return bytes.equals(lastBytes);
  }

  async #readOn(report: () => void, signal?: AbortSignal): Promise<void> {
    const scan = this.#scan;
    const cutter = (scan.cutter ??= new Cutter(this.path, this.options));
    for await (const chunk of fileChunks(this.path, 'plain', { start: scan.scanned })) {
      signal?.throwIfAborted();
      addRecords(scan, placed(cutter.push(await scan.transcoder.push(chunk)), scan.transcoder));
      scan.scanned += chunk.length;
      const recent = Buffer.concat([scan.lastBytes, chunk.subarray(-REMEMBERED_BYTES)]);
      scan.lastBytes = recent.subarray(-REMEMBERED_BYTES);
      report();
      if (cutter.givenUp) return;
    }
    if (cutter.resumable) scan.ending = cutter.unfinished;
    else {
      addRecords(scan, placed(cutter.finish(), scan.transcoder));
      scan.cutter = undefined;
    }
  }

  async #countArchive(report: () => void, signal?: AbortSignal): Promise<void> {
    for await (const { index } of fileRecords(this.path, this.options)) {
      signal?.throwIfAborted();
      this.#scan.count = index + 1;
      report();
    }
  }

  async #fromArchive(index: number): Promise<SourceRecord | undefined> {
    // Taking the cursor keeps a second fetch from moving it meanwhile.
    const taken = this.#cursor && this.#cursor.next <= index ? this.#cursor : undefined;
    if (taken) this.#cursor = undefined;
    const cursor = taken ?? { records: fileRecords(this.path, this.options), next: 0 };
    let result: IteratorResult<SourceRecord, undefined>;
    do result = (await cursor.records.next()) as IteratorResult<SourceRecord, undefined>;
    while (cursor.next++ < index && !result.done);
    const replaced = this.#cursor;
    this.#cursor = cursor;
    await replaced?.records.return(undefined);
    return result.value;
  }
}

interface Scan {
  readonly isArchive: boolean;
  /** For each record: its first and last byte, its offset, its line and its character. */
  readonly places: number[];
  readonly unreadable: Map<number, SourceRecord>;
  readonly transcoder: Transcoder;
  readonly requests: Map<number, string>;
  count: number;
  /** What all the file's records have in common. */
  sample?: SourceRecord;
  /** A last record that is still being written, or a failure to read on. */
  ending?: SourceRecord;
  /** A transcript is one record, and several requests in a row ask for it. It stays while anything else holds it. */
  latestRun?: WeakRef<SourceRecord>;
  cutter?: Cutter;
  batch?: BatchInput;
  /** The file as it was when the last scan that finished began. */
  stats?: Stats;
  scanned: number;
  lastBytes: Buffer;
}

const PLACE_SIZE = 5;
const REMEMBERED_BYTES = 4096;

function newScan(isArchive = false): Scan {
  return {
    isArchive,
    places: [],
    unreadable: new Map(),
    requests: new Map(),
    transcoder: new Transcoder(),
    count: 0,
    scanned: 0,
    lastBytes: Buffer.alloc(0),
  };
}

function addRecords(scan: Scan, cuts: readonly FileRecord[]): void {
  for (const { record, bytes } of cuts) {
    scan.places.push(bytes.start, bytes.end, record.offset, record.start.line, record.start.character);
    if (record.kind === 'unreadable') scan.unreadable.set(record.index, record);
    else scan.sample ??= { ...record, text: '' };
    if (record.request !== undefined) scan.requests.set(record.index, record.request);
    scan.count++;
    hold(scan, record);
  }
}

function hold(scan: Scan, record: SourceRecord): void {
  if (record.kind === 'sequence') scan.latestRun = new WeakRef(record);
}
