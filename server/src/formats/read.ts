import { plainPassage } from '../core/text/passage';
import { buildTrace } from './build-trace';
import { readStream } from './chat/exchange';
import { Cutter } from './cutting/cutter';
import { readSection } from './documents/registry';
import type { Draft } from './draft';
import { readValue } from './read-value';
import { rangeFinder, type RecordContents, type ReadOptions, type SourceRecord } from './record';
import { parseJson } from './tree/parse-json';
import { parseRow } from './tree/parse-row';
import { Unreadable } from './unreadable';

/** The records of text in memory. The name is only a hint to the format, and may be empty. */
export function splitText(text: string, name: string, options: ReadOptions = {}): SourceRecord[] {
  const cutter = new Cutter(name, options);
  return [...cutter.push(Buffer.from(text)), ...cutter.finish()].map(({ record }) => record);
}

/** Bad input comes back as a failure and is never thrown. */
export function readRecord(record: SourceRecord, options: ReadOptions = {}): RecordContents {
  try {
    const drafts = draftsOf(record, options);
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
      return buildTrace(draft, identity, record);
    });
    return { record, traces, failures: [] };
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    const { message, offset, candidates } = error;
    const line =
      record.kind === 'none' ? null : rangeFinder(record)({ start: offset, end: offset }).start.line;
    return { record, traces: [], failures: [{ line, message, ...(candidates && { candidates }) }] };
  }
}

function draftsOf(record: SourceRecord, options: ReadOptions): Draft[] {
  const passage = plainPassage(record.text);
  switch (record.kind) {
    case 'none':
    case 'unreadable':
      throw new Unreadable(record.text);
    case 'text':
      return readSection(record.text, options);
    case 'stream':
      return readStream(passage);
    case 'json':
    case 'row': {
      const value = record.table ? parseRow(record.text, record.table) : parseJson(passage);
      return readValue(value, record, options.map ?? {});
    }
  }
}
