import type { Edit, Position, Failure } from './report';

/** A document under this scheme is one trace of a data file. Its query holds the address. */
export const RECORD_SCHEME = 'steplint-record';

/** A trace's place in a data file, from 0. A record can hold several, such as a response's choices. */
export interface RecordPlace {
  readonly record: number;
  readonly trace: number;
}

export interface RecordSource {
  readonly uri: string;
  /** The editor holds changes that the disk does not, so its text is the one to read and edit. */
  readonly isUnsaved: boolean;
}

/** The first trace at or after a record or a place, the one before or after a trace, or the one at a position. */
export type RecordQuery =
  | { readonly from: number }
  | { readonly beside: RecordPlace; readonly direction: 1 | -1 }
  | { readonly place: RecordPlace }
  | { readonly at: Position };

/** A step of a trace in any file, as a report gives it. */
export interface TraceLocation {
  readonly uri: string;
  readonly id: string;
  readonly place: RecordPlace;
  /** Null for the trace's beginning. */
  readonly step: number | null;
}

export interface FoundRecord extends RecordPlace {
  readonly id: string;
  /** Where the trace starts in its file. */
  readonly start: Position;
  /** How many unreadable records were passed on the way. */
  readonly skipped: number;
}

export interface RecordContent {
  readonly text: string;
  /** Changes whenever the record does. */
  readonly revision: string;
  /** Why the document cannot be saved; null if it can. */
  readonly readOnly: string | null;
  /** That cause lies in the file's state, and may end without any change to it. */
  readonly mayPass?: boolean;
}

export interface SavedRecord {
  /** What the editor must do to an unsaved source. A saved one has been written already. */
  readonly edits: readonly Edit[];
  readonly revision: string;
}

export interface RecordCount {
  readonly count: number;
  /** False while the file is still being indexed. */
  readonly isFinal: boolean;
}

export type FieldChoice = NonNullable<Failure['candidates']>;

export interface RecordAddress extends RecordPlace {
  /** The data file's URI. */
  readonly source: string;
}

/** Reads the query of a record document's URI. */
export function addressIn(query: string): RecordAddress | null {
  const [, record, trace, source] = /^(\d+)\.(\d+)@(.+)$/.exec(query) ?? [];
  return source === undefined ? null : { source, record: Number(record), trace: Number(trace) };
}
