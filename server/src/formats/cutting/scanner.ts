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
