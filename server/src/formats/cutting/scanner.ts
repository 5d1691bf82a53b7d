import type { Span } from '../../core/text/span';

/** Where a record lies in a file, in bytes. */
export interface Cut extends Span {
  /** Why the bytes here are no record. */
  readonly fault?: string;
  /** The keys that lead to the JSON list that holds it. The records of one list share the array. */
  readonly list?: readonly string[];
}

/** Finds the boundaries of records in bytes that arrive in chunks. */
export interface Scanner {
  scan(chunk: Uint8Array): Cut[];
  /** What is still open when the file ends. */
  finish(): Cut[];
  /** No later cut starts before this byte. */
  readonly neededFrom: number;
}

/** The whole file as one record. */
export function wholeFileScanner(): Scanner {
  let length = 0;
  return {
    neededFrom: 0,
    scan: (chunk) => {
      length += chunk.length;
      return [];
    },
    finish: () => [{ start: 0, end: length }],
  };
}

/** Each line as one record. It is several times as fast as counting brackets. */
export function lineScanner(): Scanner {
  let [start, scanned] = [0, 0];
  return {
    get neededFrom() {
      return start;
    },
    scan: (chunk) => {
      const bytes = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
      const cuts: Cut[] = [];
      for (let at = bytes.indexOf(LINE_FEED); at >= 0; at = bytes.indexOf(LINE_FEED, at + 1)) {
        if (scanned + at > start) cuts.push({ start, end: scanned + at });
        start = scanned + at + 1;
      }
      scanned += chunk.length;
      return cuts;
    },
    finish: () => (start < scanned ? [{ start, end: scanned }] : []),
  };
}

const LINE_FEED = 10;
