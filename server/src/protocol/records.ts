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

/** Finds a trace again wherever it has moved, by the first of these signs that the file still shows. */
export interface TraceAnchor extends Partial<Distinction> {
  /** Where it was last seen. That only chooses between copies, unless there is no sign at all. */
  readonly place: RecordPlace;
  readonly recordDigest?: string;
  /** As a sample's. It outlasts a change to the rest of the record. */
  readonly digest?: string;
}

/** What sets a trace apart from the others of its file. */
export interface Distinction {
  /** Its own id, if no other trace has it. It outlasts any edit. */
  readonly uniqueId: string | null;
  /** Among the records with the very same text. */
  readonly copy: { readonly index: number; readonly count: number };
}

export interface TraceLink extends TraceAnchor {
  readonly file: string;
}

/** A known trace, the first at or after a place, the one before or after a place, or the one at a position. */
export type RecordQuery =
  | { readonly anchor: TraceAnchor }
  | { readonly from: RecordPlace }
  | { readonly beside: RecordPlace; readonly direction: 1 | -1 }
  | { readonly at: Position };

export interface FoundRecord {
  readonly anchor: TraceAnchor;
  readonly hasOwnId: boolean;
  readonly id: string;
  /** Where the trace starts in its file. */
  readonly start: Position;
  /** How many unreadable records were passed on the way. */
  readonly skipped: number;
}

export interface RecordContent {
  readonly anchor: TraceAnchor;
  readonly text: string;
  /** Changes whenever the record does, but not when it moves. */
  readonly revision: string;
  /** Why the document cannot be saved; null if it can. */
  readonly readOnly: string | null;
  /** That cause lies in the file's state, and may end without any change to it. */
  readonly mayPass?: boolean;
}

export interface SavedRecord extends Pick<RecordContent, 'anchor' | 'revision'> {
  /** What the editor must do to an unsaved source. A saved one has been written already. */
  readonly edits: readonly Edit[];
}

export interface RecordCount {
  readonly count: number;
  /** False while the file is still being indexed. */
  readonly isFinal: boolean;
}

export type FieldChoice = NonNullable<Failure['candidates']>;

export interface RecordAddress {
  readonly source: RecordSource;
  readonly anchor: TraceAnchor;
}

export interface RecordRequests {
  'steplint/findRecord': { params: { source: RecordSource; query: RecordQuery }; result: FoundRecord | null };
  'steplint/countRecords': { params: { source: RecordSource }; result: RecordCount };
  /** Null if the trace is gone. */
  'steplint/readRecord': { params: RecordAddress; result: RecordContent | null };
  /** It reads the whole file. */
  'steplint/distinguish': { params: RecordAddress; result: Distinction | null };
  'steplint/saveRecord': {
    params: RecordAddress & { revision: string | null; text: string };
    result: SavedRecord;
  };
  'steplint/fieldChoices': { params: { source: RecordSource }; result: readonly FieldChoice[] };
  /** Gives the path of the config file, which is made in the folder if there is none. */
  'steplint/saveFields': {
    params: { uri: string; fields: Record<string, string>; folderUri: string | null };
    result: string;
  };
}

export const GONE = 'The file no longer has this trace: it was removed, or has changed.';

/** The query of a record document's URI. `copy` tells apart the documents that were opened on the same trace. */
export function recordQuery(source: string, { place, digest }: TraceAnchor, copy: number): string {
  return `${place.record}.${place.trace}.${digest}.${copy}@${source}`;
}

/** The data file's URI, and the trace as it was when its document was opened. */
export function addressIn(query: string): { source: string; anchor: TraceAnchor } | null {
  const [, record, trace, digest, source] = /^(\d+)\.(\d+)(?:\.([\w-]+)\.\d+)?@(.+)$/.exec(query) ?? [];
  const place = { record: Number(record), trace: Number(trace) };
  return source === undefined ? null : { source, anchor: { place, digest } };
}
