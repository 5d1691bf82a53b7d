import { createHash } from 'node:crypto';
import type { SourceRecord } from '../../formats/record';
import type { RowResult } from '../../protocol/explorer';
import type { Failure } from '../../protocol/report';
import type { FieldMap } from '../../workspace/config';
import { readSafely } from '../../analysis/read-safely';
import { recordDigest } from '../../workspace/export-records';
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
  readonly problems: readonly Failure[];
}

/** What has been read and scored, by the records' content, so that a changed file costs only its changes. */
export class KnownRecords {
  #current = new Map<string, KnownRecord>();
  #earlier = new Map<string, KnownRecord>();

  of(file: RunFile, record: SourceRecord): KnownRecord {
    const digest = recordDigest(record);
    const key = keyOf(file, record, digest);
    const known = this.#current.get(key) ?? this.#earlier.get(key) ?? read(file, record, digest);
    // A problem names a line, which an edit further up would move.
    if (known.problems.length === 0) this.#current.set(key, known);
    return known;
  }

  /** Call when all the run has been listed: it forgets the records that were not met since the last call. */
  sweep(): void {
    [this.#earlier, this.#current] = [this.#current, new Map<string, KnownRecord>()];
  }
}

/** The position counts, since it is the id of a record that has none. */
function keyOf({ name, map }: RunFile, { index, table, request }: SourceRecord, digest: string): string {
  return createHash('sha1')
    .update(JSON.stringify([name, map, index, table, request, digest]))
    .digest('base64');
}

function read(file: RunFile, record: SourceRecord, digest: string): KnownRecord {
  const { traces, failures } = readSafely(record, file);
  return {
    traces: traces.map((trace) => ({
      file,
      digest,
      listing: listingOf(trace, file.name, digest),
      result: null,
      row: null,
    })),
    problems: failures.map((problem) => ({ file: file.name, ...problem })),
  };
}
