import { createHash } from 'node:crypto';
import type { SourceRecord } from '../../formats/record';
import type { RowResult } from '../../protocol/explorer';
import type { Problem } from '../../protocol/report';
import type { FieldMap } from '../config';
import { readSafely } from '../read-safely';
import { type Listing, listingOf } from './rows';

export interface RunFile {
  readonly path: string;
  /** As a row names it. */
  readonly name: string;
  readonly map: FieldMap | undefined;
}

export interface KnownTrace {
  readonly file: RunFile;
  /** Of its record. */
  readonly digest: string;
  readonly listing: Listing;
  result: RowResult | null;
  /** Where it was last listed. */
  row: number | null;
}

interface KnownRecord {
  readonly traces: readonly KnownTrace[];
  readonly problems: readonly Problem[];
}

/** What has been read and scored, by the records' content, so that a changed file costs only its changes. */
export class KnownRecords {
  #current = new Map<string, KnownRecord>();
  #earlier = new Map<string, KnownRecord>();

  of(file: RunFile, record: SourceRecord): KnownRecord {
    const digest = digestOf(file, record);
    const known = this.#current.get(digest) ?? this.#earlier.get(digest) ?? read(file, record, digest);
    // A problem names a line, which an edit further up would move.
    if (known.problems.length === 0) this.#current.set(digest, known);
    return known;
  }

  /** Call when all the run has been listed: it forgets the records that were not met since the last call. */
  sweep(): void {
    [this.#earlier, this.#current] = [this.#current, new Map<string, KnownRecord>()];
  }
}

/** The position counts, since it is the id of a record that has none. */
export function digestOf({ name, map }: RunFile, { index, text, table, request }: SourceRecord): string {
  return createHash('sha1')
    .update(JSON.stringify([name, map, index, table, request]))
    .update(text)
    .digest('base64');
}

function read(file: RunFile, record: SourceRecord, digest: string): KnownRecord {
  const { traces, problems } = readSafely(record, file);
  return {
    traces: traces.map((trace) => ({
      file,
      digest,
      listing: listingOf(trace, file.name),
      result: null,
      row: null,
    })),
    problems: problems.map((problem) => ({ file: file.name, ...problem })),
  };
}
