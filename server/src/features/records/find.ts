import { NO_TRACE, rangeFinder } from '../../formats/record';
import { nearestIndex } from '../../protocol/positions';
import type { FoundRecord, RecordPlace } from '../../protocol/records';
import type { Position } from '../../protocol/report';
import { anchorOf, type TraceInRecord } from './anchors';
import type { DataFile, TextFile } from './data-file';

/** A file whose fields cannot be read fails on every record, and the user should hear so at once. */
const MOST_SKIPPED = 200;

/** The trace at a place, or the nearest beyond it in one direction. Null at the file's end; throws if only unreadable records lie that way. */
export async function findTrace(
  file: DataFile,
  place: RecordPlace,
  direction: 1 | -1,
): Promise<FoundRecord | null> {
  const unreadable: string[] = [];
  for (let index = place.record; index >= 0 && unreadable.length < MOST_SKIPPED; index += direction) {
    const record = await file.record(index);
    if (!record) break;
    const { traces, failures } = file.read(record);
    const edge = direction === 1 ? 0 : traces.length - 1;
    const trace = index === place.record ? place.trace : edge;
    const found = traces[trace];
    if (found) return described({ record, trace: found }, unreadable.length);
    if (failures[0]) unreadable.push(`Line ${(failures[0].line ?? 0) + 1}: ${failures[0].message}`);
  }
  if (unreadable[0] !== undefined) throw new Error(unreadable[0]);
  if (direction === 1 && place.record === 0 && place.trace === 0) throw new Error(NO_TRACE);
  return null;
}

export function described(found: TraceInRecord, skipped = 0): FoundRecord {
  const { id, hasOwnId, span } = found.trace;
  return { anchor: anchorOf(found), id, hasOwnId, start: rangeFinder(found.record)(span).start, skipped };
}

export function placeAt(file: TextFile, position: Position): RecordPlace {
  const starts = file.records().map(({ start }) => ({ range: { start, end: start } }));
  const record = file.records()[nearestIndex(starts, position)];
  if (!record) return { record: 0, trace: 0 };
  const rangeOf = rangeFinder(record);
  const traces = file.read(record).traces.map(({ span }) => ({ range: rangeOf(span) }));
  return { record: record.index, trace: Math.max(0, nearestIndex(traces, position)) };
}
