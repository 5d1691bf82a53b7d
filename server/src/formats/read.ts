import { lockPassage, plainPassage, type Passage } from '../core/text/passage';
import { readStream } from './apis/exchange';
import { buildTrace } from './build-trace';
import { Cutter } from './cutting/cutter';
import { readHomeMade } from './datasets/home-made';
import { readSection } from './documents/registry';
import type { Draft } from './draft';
import type { FieldMap } from './field-map';
import { applyMap } from './fields/apply-map';
import { valueAtPath } from './fields/paths';
import { contextIn, withPassages } from './fields/passages';
import { unreadNotes } from './fields/unread';
import { isOwnRecord } from './own-record';
import {
  rangeFinder,
  Unreadable,
  type ReadFailure,
  type RecordContents,
  type ReadOptions,
  type SourceRecord,
} from './record';
import { readSequence, readUnfinished } from './read-runs';
import { JSON_FORMATS } from './registry';
import { withoutRunOn } from './run-on';
import { parseJson } from './tree/parse-json';
import { parseRow } from './tree/parse-row';
import { ABSENT, type Value } from './tree/value';

/** The records of text in memory. The name is only a hint to the format, and may be empty. */
export function splitText(text: string, name: string, options: ReadOptions = {}): SourceRecord[] {
  const cutter = new Cutter(name, options);
  return [...cutter.push(Buffer.from(text)), ...cutter.finish()].map(({ record }) => record);
}

/** Bad input comes back as a failure and is never thrown. */
export function readRecord(record: SourceRecord, options: ReadOptions = {}): RecordContents {
  const faults: Unreadable[] = [];
  try {
    const drafts = draftsOf(record, options, (fault) => faults.push(fault));
    if (drafts.length === 0) throw new Unreadable('No trace found in this record.');
    const traces = drafts.map((draft, position) => {
      const id = draft.id ?? String(record.index);
      const shared = drafts[position - 1]?.id === draft.id || drafts[position + 1]?.id === draft.id;
      const identity = {
        id: shared && drafts.length > 1 ? `${id}#${position}` : id,
        hasOwnId: draft.id !== undefined,
        field: draft.field ?? null,
        place: { record: record.index, trace: position },
      };
      return buildTrace(withoutRunOn(draft), identity, record);
    });
    return { record, traces, failures: failuresOf(faults, record) };
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    return { record, traces: [], failures: failuresOf([...faults, error], record) };
  }
}

/** A record of JSON or a row, parsed. Throws an `Unreadable`. */
export function valueOf(record: SourceRecord): Value {
  return record.table ? parseRow(sourceOf(record), record.table) : parseJson(sourceOf(record));
}

function sourceOf({ text, readOnly }: SourceRecord): Passage {
  return readOnly === null ? plainPassage(text) : lockPassage(plainPassage(text), readOnly);
}

function failuresOf(faults: readonly Unreadable[], record: SourceRecord): ReadFailure[] {
  if (faults.length === 0) return [];
  const rangeOf = rangeFinder(record);
  return faults.map(({ message, details: { offset = 0, ...details } }) => {
    const line = record.kind === 'none' ? null : rangeOf({ start: offset, end: offset }).start.line;
    return { line, message, ...details };
  });
}

function draftsOf(record: SourceRecord, options: ReadOptions, onFault: (fault: Unreadable) => void): Draft[] {
  if (record.kind === 'none' || record.kind === 'unreadable') throw new Unreadable(record.text);
  if (record.kind === 'text') return readSection(sourceOf(record), options);
  if (record.kind === 'stream') return readStream(sourceOf(record));
  if (record.kind === 'sequence') return readSequence(sourceOf(record), onFault);
  let value: Value;
  try {
    value = valueOf(record);
  } catch (error) {
    if (!(error instanceof Unreadable) || record.table) throw error;
    const drafts = readUnfinished(sourceOf(record), error, record);
    onFault(error);
    return drafts;
  }
  return readValue(value, record, isOwnRecord(value) ? {} : (options.map ?? {}));
}

/** A map that names the reasoning makes the record home-made. Its other paths apply to any format. */
function readValue(record: Value, source: SourceRecord, map: FieldMap): Draft[] {
  const isMapped = [map.response, map.steps, map.thinking].some((path) => valueAtPath(record, path).exists);
  let drafts: Draft[] | null = null;
  for (const { read } of isMapped ? [] : JSON_FORMATS) drafts ??= read(record, source);
  const context = drafts ? contextIn(record, map) : ABSENT;
  const found = drafts?.map((draft) => ({ ...draft, parts: withPassages(draft.parts, context) }));
  const mapped = applyMap(found ?? readHomeMade(record, map), record, map);
  // The fields of a known log are known too.
  const unread = drafts && !record.has('messages') ? [] : unreadNotes(record, mapped, map);
  return mapped.map((draft) => ({ ...draft, notes: [...(draft.notes ?? []), ...unread] }));
}
