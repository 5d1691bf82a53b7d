import { Parser } from 'csv-parse';
import { LIMITS } from '../limits';
import { CSV_DIALECT } from '../tree/parse-row';
import type { Cut, Scanner } from './scanner';

/** Finds the rows of a table that follow its header. */
export class RowScanner implements Scanner {
  readonly #parser: Parser;
  readonly #cuts: Cut[] = [];
  #scanned = 0;
  #rowStart = 0;

  /** `headerRows` counts the header and any title above it. */
  constructor(delimiter: string, headerRows: number) {
    let rows = 0;
    this.#parser = new Parser({
      ...CSV_DIALECT,
      delimiter,
      max_record_size: LIMITS.recordBytes,
      // Keeping no record leaves the stream always ready, so it parses each chunk before `write` returns.
      on_record: (_, { bytes }) => {
        if (++rows > headerRows) this.#cuts.push({ start: this.#rowStart, end: bytes });
        this.#rowStart = bytes;
        return null;
      },
    });
    // The rest of the file becomes one last cut, and reading that names the fault.
    this.#parser.on('error', () => undefined);
  }

  get neededFrom(): number {
    return this.#rowStart;
  }

  scan(chunk: Uint8Array): Cut[] {
    this.#scanned += chunk.length;
    if (this.#parser.writable) this.#parser.write(chunk);
    return this.#cuts.splice(0);
  }

  finish(): Cut[] {
    // The parser looks a few bytes ahead, so line ends draw out the rows that it still holds.
    if (this.#parser.writable) this.#parser.write('\n'.repeat(LOOKAHEAD));
    const cuts = [...this.#cuts.splice(0), { start: this.#rowStart, end: this.#scanned }];
    return cuts
      .filter(({ start }) => start < this.#scanned)
      .map(({ start, end }) => ({ start, end: Math.min(end, this.#scanned) }));
  }
}

const LOOKAHEAD = 8;
