import { LIMITS } from '../limits';
import type { Cut, Scanner } from './scanner';

const code = (character: string): number => character.charCodeAt(0);
const QUOTE = code('"');
const BACKSLASH = code('\\');
const COMMA = code(',');
const COLON = code(':');
const SPACE = code(' ');
const LINE_FEED = code('\n');
const CARRIAGE_RETURN = code('\r');
const OPEN_OBJECT = code('{');
const CLOSE_OBJECT = code('}');
const OPEN_LIST = code('[');
const CLOSE_LIST = code(']');
/** Joining files leaves the second one's byte order mark between two records. */
const BETWEEN_RECORDS = new Set(Buffer.from(',\uFEFF'));
const LONGEST_KEY = 100;

/**
 * Finds JSON records that stand one after another, or are the elements of lists. A parser would stop at the
 * first fault; this only counts brackets, so it is fast and picks up again at the record after a broken one.
 */
export class JsonScanner implements Scanner {
  #cuts: Cut[] = [];
  #scanned = 0;
  #state: 'between' | 'record' | 'stray-line' | 'broken' = 'between';
  #start = 0;
  #lineStart = 0;
  #indentation = 0;
  #spansLines = false;
  #depth = 0;
  #inString = false;
  #escaped = false;
  #previous = 0;
  #previousEnd = 0;
  /** The open brackets around the records, each with the keys that lead to it. Nothing within a list has any. */
  readonly #around: { path: readonly string[] | null; isList: boolean; holdsRecords: boolean }[] = [];
  #key = '';

  constructor(
    /** Whether the list under these keys may hold records; null if the records stand by themselves. */
    private readonly isListed: ((path: readonly string[]) => boolean) | null,
    /** Each record is known to take one line. */
    private byLine: boolean,
  ) {}

  get neededFrom(): number {
    return this.#state === 'between' ? this.#scanned : this.#start;
  }

  scan(chunk: Uint8Array): Cut[] {
    for (let index = 0; index < chunk.length; index++) {
      if (this.#inString && !this.#escaped && this.#state === 'record') index = endOfPlainText(chunk, index);
      const byte = chunk[index];
      if (byte === undefined) break;
      const at = this.#scanned + index;
      if (byte === LINE_FEED || byte === CARRIAGE_RETURN) this.#endLine(at);
      else if (this.#inString) this.#withinString(byte, at);
      else if (byte > SPACE) this.#outsideString(byte, at);
    }
    this.#scanned += chunk.length;
    return this.#cuts.splice(0);
  }

  finish(): Cut[] {
    if (this.#state !== 'between') return [this.#cutUntil(this.#scanned)];
    if (this.#around.length === 0) return [];
    const fault = 'The file is cut short: its list of records does not close.';
    return [{ start: this.#scanned, end: this.#scanned, fault }];
  }

  #endLine(at: number): void {
    this.#lineStart = at + 1;
    if (this.#state === 'stray-line') this.#close(at);
    else if (this.#state === 'record' && this.#inString) {
      if (this.#spansLines) this.#state = 'broken';
      else this.#close(at);
      this.#previousEnd = at;
    }
    this.#spansLines = true;
    this.#inString = this.#escaped = false;
  }

  #withinString(byte: number, at: number): void {
    if (this.#escaped) this.#escaped = false;
    else if (byte === BACKSLASH) this.#escaped = true;
    else if (byte === QUOTE) this.#inString = false;
    else if (this.#state === 'between' && this.#key.length < LONGEST_KEY)
      this.#key += String.fromCharCode(byte);
    this.#previousEnd = at + 1;
  }

  #outsideString(byte: number, at: number): void {
    const opens = byte === OPEN_OBJECT || byte === OPEN_LIST;
    if (opens && this.#state !== 'between' && this.#startsNextRecord(at)) this.#close(this.#previousEnd);
    if (this.#state === 'between') this.#betweenRecords(byte, at, opens);
    else if (this.#state === 'record') {
      if (byte === QUOTE) this.#inString = true;
      else if (opens) this.#depth++;
      else if ((byte === CLOSE_OBJECT || byte === CLOSE_LIST) && --this.#depth === 0) {
        this.byLine ||= !this.#spansLines && this.isListed === null;
        this.#close(at + 1);
      }
    }
    this.#previous = byte;
    this.#previousEnd = at + 1;
  }

  /** A bracket that opens a line, as far in as the open record's own, where no value can follow. */
  #startsNextRecord(at: number): boolean {
    if (this.#previousEnd > this.#lineStart || at - this.#lineStart !== this.#indentation) return false;
    if (this.#state === 'broken' || this.byLine || this.#indentation > 0) return true;
    return this.#previous !== COMMA && this.#previous !== COLON && this.#previous !== OPEN_LIST;
  }

  #betweenRecords(byte: number, at: number, opens: boolean): void {
    const outermost = this.#around.length === 0;
    if (opens && this.#isAmongRecords()) this.#open('record', at);
    else if (opens) {
      const outer = this.#around.at(-1);
      const path = !outer
        ? []
        : outer.path && !outer.isList && outer.path.length < LIMITS.nesting
          ? [...outer.path, this.#keyText()]
          : null;
      const isList = byte === OPEN_LIST;
      this.#around.push({
        path,
        isList,
        holdsRecords: isList && path !== null && this.isListed?.(path) === true,
      });
    } else if (outermost) {
      if (!BETWEEN_RECORDS.has(byte)) this.#open('stray-line', at);
    } else if (byte === CLOSE_OBJECT || byte === CLOSE_LIST) this.#around.pop();
    else if (byte === QUOTE) {
      this.#inString = true;
      this.#key = '';
    }
  }

  #isAmongRecords(): boolean {
    return !this.isListed || this.#around.at(-1)?.holdsRecords === true;
  }

  #keyText(): string {
    return Buffer.from(this.#key, 'latin1').toString();
  }

  #cutUntil(end: number): Cut {
    return { start: this.#start, end, list: this.#around.at(-1)?.path ?? undefined };
  }

  #open(state: 'record' | 'stray-line', at: number): void {
    this.#state = state;
    this.#start = at;
    this.#indentation = this.#previousEnd > this.#lineStart ? -1 : at - this.#lineStart;
    this.#spansLines = false;
    this.#depth = 1;
  }

  #close(end: number): void {
    this.#cuts.push(this.#cutUntil(end));
    this.#state = 'between';
  }
}

/** Nearly all of a log is string content, so this loop sets the speed. */
function endOfPlainText(chunk: Uint8Array, from: number): number {
  let index = from;
  for (; index < chunk.length; index++) {
    const byte = chunk[index];
    if (byte === QUOTE || byte === LINE_FEED || byte === CARRIAGE_RETURN) break;
    if (byte !== BACKSLASH) continue;
    if ((chunk[index + 1] ?? 0) < SPACE) break;
    index++;
  }
  return index;
}
