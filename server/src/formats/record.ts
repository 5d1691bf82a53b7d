import type { Passage } from '../core/text/passage';
import { positionFinder, type Position, type Range } from '../core/text/position';
import type { Span } from '../core/text/span';
import type { Trace } from '../core/trace/trace';
import type { FieldCandidates, FieldMap } from './field-map';

/** A piece of a file that can be read by itself. It is plain data, so it can be sent to another thread. */
export interface SourceRecord {
  /**
   * `json`: a line of JSONL or an element of a list. `sequence`: as many of those as hold whole runs of an agent.
   * `row`: a row of CSV or TSV. `stream`: the chunks of streamed responses. `text`: one trace of a document.
   * `unreadable`: `text` says why nothing could be read here. `none`: stands for a source that has no record.
   */
  readonly kind: 'json' | 'sequence' | 'row' | 'stream' | 'text' | 'unreadable' | 'none';
  /** Its position among the file's records. */
  readonly index: number;
  readonly text: string;
  /** Where `text` starts in the file's text, in UTF-16 units, counting a byte order mark. */
  readonly offset: number;
  /** The same place as an editor shows it, which hides the mark. */
  readonly start: Position;
  /** Why no edit can be written back, such as that the file is an archive. */
  readonly readOnly: string | null;
  /** The header of a row's table. */
  readonly table?: Table;
  /** The JSON of what was asked, where that stands apart: in a batch's input file, or at the top of a file of results. */
  readonly request?: string;
}

export interface Table {
  readonly delimiter: string;
  readonly columns: readonly string[];
  /** Its numbers are written as `1.234,5`. */
  readonly decimalComma?: boolean;
  /** For each column, whether it holds only numbers. */
  readonly numeric?: readonly boolean[];
}

export interface ReadOptions {
  readonly map?: FieldMap;
  /** Read text as a trace even if it shows no sign of reasoning. */
  readonly force?: boolean;
  /** Gets the share of a file that has been read. */
  readonly onRead?: (share: number) => void;
  /** The real path of a folder, outside which no neighbour of the file is read. */
  readonly within?: string;
}

/** What one record holds: at least one trace or failure. Every span in its traces counts from the start of the record's text. */
export interface RecordContents {
  readonly record: SourceRecord;
  readonly traces: readonly SourcedTrace[];
  readonly failures: readonly ReadFailure[];
}

/** With what writing an edit back needs to know, beyond the events. */
export interface SourcedTrace extends Trace {
  readonly sources: {
    readonly references: readonly Passage[];
    /** Steps are split from a text, are the strings of a JSON list, or are held so that their number cannot change. */
    readonly steps: 'split' | 'listed' | 'fixed';
  };
}

export interface ReadFailure {
  /** In the file, from 0; null for the whole file. */
  readonly line: number | null;
  readonly message: string;
  /** Present when a field map would settle it. */
  readonly candidates?: FieldCandidates;
}

/** Ends the reading of one record. It never leaves `formats`: callers get it as a failure. */
export class Unreadable extends Error {
  constructor(
    message: string,
    /** The offset is in the record's text. */
    readonly details: { readonly offset?: number; readonly candidates?: FieldCandidates } = {},
  ) {
    super(message);
  }
}

export const NO_TRACE = 'No trace found.';

export const NO_RECORD: SourceRecord = { ...unreadableRecord(NO_TRACE), kind: 'none' };

/** Turns spans of the record's text into ranges of its file. */
export function rangeFinder(record: SourceRecord): (span: Span) => Range {
  const positionAt = positionFinder(record.text, record.start);
  return (span) => ({ start: positionAt(span.start), end: positionAt(span.end) });
}

export function unreadableRecord(text: string, index = 0, line = 0): SourceRecord {
  return { kind: 'unreadable', index, text, offset: 0, start: { line, character: 0 }, readOnly: null };
}
