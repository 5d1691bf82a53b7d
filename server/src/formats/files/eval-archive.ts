import { openAsBlob } from 'node:fs';
import * as zip from '@zip.js/zip.js';
import { Decompress } from 'fzstd';
import { reasonOf } from '../../core/errors';
import { LIMITS, TOO_LARGE } from '../limits';
import { inspectFault } from '../logs/inspect';
import { unreadableRecord, type SourceRecord } from '../record';
import { parseJsonLoosely } from '../tree/parse-json';
import { ABSENT } from '../tree/value';
import { ARCHIVE, checkExpansion } from './file-bytes';

/** The samples of an Inspect `.eval` log, which is a zip. Each counts as one line, in the order of their names. */
export async function* evalRecords(path: string): AsyncGenerator<SourceRecord> {
  const archive = await openAsBlob(path);
  const entries = await entriesOf(archive);
  const [latest, fault] = [samplesOf(entries), await faultOf(entries)];
  if (latest.length === 0 && fault === undefined)
    throw new Error('it is a zip archive, but no Inspect log with samples');
  let expanded = 0;
  for (const [index, entry] of latest.entries()) {
    if (entry.uncompressedSize > LIMITS.recordBytes) {
      yield unreadableRecord(`${entry.filename}: ${TOO_LARGE}`, index, index);
    } else {
      checkExpansion((expanded += entry.uncompressedSize), archive.size);
      yield await sampleRecord(entry, index);
    }
  }
  if (fault !== undefined) yield unreadableRecord(fault, latest.length);
}

/** The log with only some of its samples, and all else that it holds. Nothing is packed anew. */
export async function chosenSamples(
  path: string,
  isChosen: (record: SourceRecord) => boolean,
): Promise<Uint8Array> {
  // Reading fails if the file changes from here on.
  const entries = await entriesOf(await openAsBlob(path));
  const chosen = new Set<number>();
  for await (const record of evalRecords(path)) if (isChosen(record)) chosen.add(record.index);
  const samples = new Set(samplesOf(entries).filter((_, index) => chosen.has(index)));
  const kept = entries.filter((entry) => samples.has(entry) || !SAMPLE.test(entry.filename));
  const writer = new zip.ZipWriter(new zip.Uint8ArrayWriter(), { useWebWorkers: false });
  for (const entry of latestOf(kept)) {
    const { filename, compressionMethod, uncompressedSize, crc32, lastModDate } = entry;
    const packed = await entry.getData(new zip.Uint8ArrayWriter(), { passThrough: true });
    const description = { compressionMethod, uncompressedSize, crc32, lastModDate };
    await writer.add(filename, new zip.Uint8ArrayReader(packed), { ...description, passThrough: true });
  }
  return writer.close();
}

async function entriesOf(archive: Blob): Promise<zip.FileEntry[]> {
  const entries = await new zip.ZipReader(new zip.BlobReader(archive), { useWebWorkers: false }).getEntries();
  return entries.filter((entry) => !entry.directory);
}

function samplesOf(entries: readonly zip.FileEntry[]): zip.FileEntry[] {
  const samples = latestOf(entries.filter(({ filename }) => SAMPLE.test(filename)));
  return samples.sort((a, b) => a.filename.localeCompare(b.filename, 'en', { numeric: true }));
}

async function faultOf(entries: readonly zip.FileEntry[]): Promise<string | undefined> {
  const header = entries.findLast(({ filename }) => filename === 'header.json');
  if (!header) return entries.some(({ filename }) => filename === JOURNAL) ? inspectFault(ABSENT) : undefined;
  if (header.uncompressedSize > LIMITS.recordBytes) return undefined;
  const { kind, text } = await sampleRecord(header, 0);
  return kind === 'json' ? inspectFault(parseJsonLoosely(text)) : text;
}

/** A sample that was retried is written again under the same name. */
function latestOf(entries: readonly zip.FileEntry[]): zip.FileEntry[] {
  return [...new Map(entries.map((entry) => [entry.filename, entry])).values()];
}

const SAMPLE = /^samples\/.+\.json$/;
const JOURNAL = '_journal/start.json';
const ZSTANDARD = 93;
/** A few bytes of zstd can stand for a whole block, so the decoder is fed little at a time. */
const ZSTD_FEED_BYTES = 1024;

async function sampleRecord(entry: zip.FileEntry, index: number): Promise<SourceRecord> {
  const chunks: Uint8Array[] = [];
  try {
    await entry.getData(new WritableStream<Uint8Array>({ write: (chunk) => void chunks.push(chunk) }));
  } catch (error) {
    return unreadableRecord(`${entry.filename} cannot be unpacked: ${reasonOf(error)}`, index, index);
  }
  const text = Buffer.concat(chunks).toString();
  return { kind: 'json', index, text, offset: 0, start: { line: index, character: 0 }, readOnly: ARCHIVE };
}

/** Node 20 has no zstd of its own. */
class ZstdStream extends TransformStream<Uint8Array, Uint8Array> {
  constructor() {
    let decoder: Decompress;
    let size = 0;
    super({
      start: (controller) => {
        decoder = new Decompress((data) => {
          if ((size += data.length) > LIMITS.recordBytes) throw new RangeError(TOO_LARGE);
          controller.enqueue(data.slice());
        });
      },
      transform: (chunk) => {
        for (let at = 0; at < chunk.length; at += ZSTD_FEED_BYTES)
          decoder.push(chunk.subarray(at, at + ZSTD_FEED_BYTES));
      },
      flush: () => void decoder.push(new Uint8Array(), true),
    });
  }
}

zip.registerCodec({ compressionMethod: ZSTANDARD, format: 'zstd', DecompressionStream: ZstdStream });
