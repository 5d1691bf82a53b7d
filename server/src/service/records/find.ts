import { readRecord } from '../../formats/read';
import { rangeFinder, type SourceRecord } from '../../formats/record';
import { comparePositions, nearestIndex } from '../../protocol/positions';
import type { FoundRecord, RecordPlace } from '../../protocol/records';
import type { Position } from '../../protocol/report';
import { NO_TRACE } from '../check-records';
import type { DataFile } from './data-file';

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
    const { traces, problems } = readRecord(record, file);
    const edge = direction === 1 ? 0 : traces.length - 1;
    const trace = index === place.record ? place.trace : edge;
    const id = traces[trace]?.id;
    if (id !== undefined) return { record: index, trace, id, skipped: unreadable.length };
    if (problems[0]) unreadable.push(`Line ${problems[0].line + 1}: ${problems[0].message}`);
  }
  if (unreadable[0] !== undefined) throw new Error(unreadable[0]);
  if (direction === 1 && place.record === 0 && place.trace === 0) throw new Error(NO_TRACE);
  return null;
}

/** The trace at or before a position. */
export async function placeAt(file: DataFile, position: Position, id?: string): Promise<RecordPlace> {
  const record = await recordAt(file, position);
  if (!record) return { record: 0, trace: 0 };
  const rangeOf = rangeFinder(record);
  const traces = readRecord(record, file).traces.map((trace) => ({
    id: trace.id,
    range: rangeOf(trace.span),
  }));
  const nearest = nearestIndex(traces, position);
  const named = traces[nearest]?.id === id ? nearest : traces.findIndex((trace) => trace.id === id);
  return { record: record.index, trace: Math.max(0, named < 0 ? nearest : named) };
}

/** Doubles and then halves its stride, since a large file's count is not known until all of it is read. */
async function recordAt(file: DataFile, position: Position): Promise<SourceRecord | undefined> {
  let found = await file.record(0);
  for (let stride = 1, isGrowing = true; found && stride >= 1; stride *= isGrowing ? 2 : 0.5) {
    const next = await file.record(found.index + stride);
    if (next && comparePositions(next.start, position) <= 0) found = next;
    else isGrowing = false;
  }
  return found;
}
