import { traceDigest } from '../../analysis/examine';
import { inBatches } from '../../analysis/read';
import { onceEach } from '../../core/once-each';
import { givenId, recordDigest } from '../../core/trace/identity';
import type { SourcedTrace, SourceRecord } from '../../formats/record';
import type { Distinction, TraceAnchor } from '../../protocol/records';
import type { DataFile } from './data-file';

export interface TraceInRecord {
  readonly record: SourceRecord;
  readonly trace: SourcedTrace;
}

/** Each request that opens a trace needs both, and a record may be a whole transcript. */
const digestOfRecord = onceEach<SourceRecord, string>(recordDigest);
const digestOfTrace = onceEach<SourcedTrace, string>(traceDigest);

export function anchorOf({ record, trace }: TraceInRecord): TraceAnchor {
  return { place: trace.place, recordDigest: digestOfRecord(record), digest: digestOfTrace(trace) };
}

/** The trace wherever it now stands; null if it is gone. Throws if its record is there and cannot be read. */
export async function findAnchored(
  file: DataFile,
  anchor: TraceAnchor,
  signal?: AbortSignal,
): Promise<TraceInRecord | null> {
  const record = await unchangedRecord(file, anchor, signal);
  if (!record) return anchor.digest === undefined ? null : inChangedRecord(file, anchor, signal);
  const { traces, failures } = file.read(record);
  const trace = traces[anchor.place.trace];
  if (!trace && failures[0]) throw new Error(failures[0].message);
  return trace ? { record, trace } : null;
}

/** Reads the whole file, and waits for `giveWay` between its parts. */
export async function distinguish(
  file: DataFile,
  anchor: TraceAnchor,
  signal: AbortSignal,
  giveWay: () => Promise<void>,
): Promise<Distinction | null> {
  const own = await findAnchored(file, anchor, signal);
  if (!own) return null;
  const { id } = own.trace;
  // The samples of one record are told apart only by their order in it, which an edit may change.
  const isGiven = givenId({ ...own.trace, file: '', problem: null }) === id;
  // Reading a record costs far more than searching it. An id that is written with escapes cannot be searched for.
  const [ownText, searched] = [own.record.text.trim(), own.record.text.includes(id) ? id : ''];
  const copies: number[] = [];
  let namesakes = 0;
  const { count, isFinal } = await file.count();
  for await (const batch of inBatches(isFinal && count === 1 ? [own.record] : file.records(), { signal })) {
    if (batch[0]?.index !== 0) await giveWay();
    for (const record of batch) {
      if (record.text.trim() === ownText) copies.push(record.index);
      if (isGiven && namesakes < 2 && record.text.includes(searched))
        namesakes += file.read(record).traces.filter((trace) => trace.id === id).length;
    }
  }
  const copy = { index: copies.indexOf(own.record.index), count: copies.length };
  return { uniqueId: namesakes === 1 ? id : null, copy };
}

async function unchangedRecord(
  file: DataFile,
  anchor: TraceAnchor,
  signal?: AbortSignal,
): Promise<SourceRecord | undefined> {
  const { place, digest, copy } = anchor;
  const there = await file.record(place.record);
  if (anchor.recordDigest === undefined) return digest === undefined ? there : undefined;
  const isSame = (record: SourceRecord): boolean => digestOfRecord(record) === anchor.recordDigest;
  if (there && isSame(there) && (copy?.count ?? 1) === 1) return there;
  const copies: SourceRecord[] = [];
  for await (const record of file.records(signal)) if (isSame(record)) copies.push(record);
  return copies.length === copy?.count ? copies[copy.index] : nearest(copies, anchor, ({ index }) => index);
}

async function inChangedRecord(
  file: DataFile,
  anchor: TraceAnchor,
  signal?: AbortSignal,
): Promise<TraceInRecord | null> {
  const { place, digest, uniqueId } = anchor;
  const there = await file.record(place.record);
  const inPlace = there && file.read(there).traces[place.trace];
  if (inPlace && traceDigest(inPlace) === digest) return { record: there, trace: inPlace };
  const alike: TraceInRecord[] = [];
  const namesakes: TraceInRecord[] = [];
  for await (const record of file.records(signal)) {
    for (const trace of file.read(record).traces) {
      if (uniqueId && (trace.id !== uniqueId || !trace.hasOwnId)) continue;
      if (traceDigest(trace) === digest) alike.push({ record, trace });
      else if (uniqueId) namesakes.push({ record, trace });
    }
  }
  const edited = namesakes.length === 1 ? namesakes[0] : undefined;
  return nearest(alike, anchor, ({ record }) => record.index) ?? edited ?? null;
}

function nearest<Item>(
  items: Item[],
  { place }: TraceAnchor,
  indexOf: (item: Item) => number,
): Item | undefined {
  const distance = (item: Item): number => Math.abs(indexOf(item) - place.record);
  return items.sort((a, b) => distance(a) - distance(b))[0];
}
