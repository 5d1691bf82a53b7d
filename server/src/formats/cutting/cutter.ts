import { isUtf8 } from 'node:buffer';
import { isBlank } from '../../core/text/lines';
import { positionFinder } from '../../core/text/position';
import type { Span } from '../../core/text/span';
import { sectionsOf } from '../documents/registry';
import { LIMITS, TOO_LARGE } from '../limits';
import { unreadableRecord, type ReadOptions, type SourceRecord } from '../record';
import { ByteQueue, type Place } from './byte-queue';
import { HEAD_BYTES, layoutOf, type Layout } from './layout';
import type { Cut } from './scanner';

export interface CutRecord {
  readonly record: SourceRecord;
  /** Where its text lies among the bytes that were pushed. */
  readonly bytes: Span;
  /** The same in UTF-16 units. */
  readonly units: Span;
  readonly list?: Cut['list'];
}

/** Cuts a file into records as its UTF-8 arrives, holding no more than one record at a time. */
export class Cutter {
  readonly #queue = new ByteQueue();
  readonly #seen = new Set<string>();
  #head = Buffer.alloc(0);
  #layout: Layout | undefined;
  #markLength = 0;
  #index = 0;
  #refusedStart = -1;
  #lastEnd: Place = this.#queue.place;
  #opening = '';
  #requestOf: ((text: string) => string | undefined) | undefined;

  constructor(
    private readonly name: string,
    private readonly options: ReadOptions,
  ) {}

  /** Nothing that follows can be read, so the caller may stop. */
  get givenUp(): boolean {
    return this.#refusedStart >= 0 && this.#layout?.kind !== 'json';
  }

  /** Records end by themselves, so a file that grows can be followed by pushing on instead of finishing. */
  get resumable(): boolean {
    return this.#layout?.kind === 'json';
  }

  /** The record that has begun but not ended, as it would read if the file ended here. */
  get unfinished(): SourceRecord | undefined {
    const { place, received } = this.#queue;
    return place.byte < received
      ? unreadableRecord(UNFINISHED, this.#index, place.line)
      : this.#fault()[0]?.record;
  }

  push(chunk: Uint8Array): CutRecord[] {
    if (this.#layout) return this.#scan(this.#layout, chunk);
    this.#head = Buffer.concat([this.#head, chunk]);
    return this.#head.length < HEAD_BYTES ? [] : this.#scanHead().records;
  }

  finish(): CutRecord[] {
    const { layout, records } = this.#layout ? { layout: this.#layout, records: [] } : this.#scanHead();
    return [
      ...records,
      ...layout.scanner.finish().flatMap((cut) => this.#take(layout, cut)),
      ...this.#fault(),
    ];
  }

  #fault(): CutRecord[] {
    const fault = this.#layout?.fault;
    return fault
      ? [{ record: unreadableRecord(fault, this.#index), ...this.#extent(this.#lastEnd, 0, 0) }]
      : [];
  }

  #scanHead(): { layout: Layout; records: CutRecord[] } {
    this.#markLength = this.#head.toString('utf8', 0, 3) === '\uFEFF' ? 3 : 0;
    const head = this.#head.subarray(this.#markLength);
    this.#head = Buffer.alloc(0);
    const layout = (this.#layout = layoutOf(head.toString('utf8', 0, HEAD_BYTES), this.name, this.options));
    return { layout, records: this.#scan(layout, head) };
  }

  #scan(layout: Layout, chunk: Uint8Array): CutRecord[] {
    this.#queue.push(chunk);
    const records = layout.scanner.scan(chunk).flatMap((cut) => this.#take(layout, cut));
    const [start, end] = [layout.scanner.neededFrom, this.#queue.received];
    if (end - start > LIMITS.recordBytes) {
      records.push(...this.#take(layout, { start, end }));
      this.#refusedStart = start;
    }
    this.#skipUntil(layout, start === this.#refusedStart ? end : start);
    return records;
  }

  #skipUntil({ requests }: Layout, byte: number): void {
    const { text } = this.#queue.takeUntil(byte);
    if (requests && this.#index === 0 && byte <= LIMITS.recordBytes) this.#opening += text;
  }

  #take(layout: Layout, cut: Cut): CutRecord[] {
    if (cut.start === this.#refusedStart) return [];
    this.#skipUntil(layout, cut.start);
    const { place } = this.#queue;
    const { bytes, text } = this.#queue.takeUntil(cut.end);
    this.#lastEnd = this.#queue.place;
    // A transcript that is still being written may end within a character, which the text leaves out.
    const whole = layout.kind === 'sequence' ? bytes.subarray(0, Buffer.byteLength(text)) : bytes;
    const fault = cut.fault ?? faultOf(whole);
    if (fault !== undefined) {
      const record = unreadableRecord(fault, this.#index++, place.line);
      return [{ record, ...this.#extent(place, cut.end - place.byte, text.length), list: cut.list }];
    }
    if (layout.kind === 'text') return this.#sections(text, place);
    if (isBlank(text) || layout.skips?.(text, cut, this.#index === 0)) return [];
    const identity = layout.identity?.(text);
    if (identity !== undefined && this.#seen.size === this.#seen.add(identity).size) return [];
    const record = this.#record(layout, layout.table ? text.replace(ROW_END, '') : text, place);
    return [{ ...record, list: cut.list }];
  }

  #sections(text: string, origin: Place): CutRecord[] {
    const positionAt = positionFinder(text);
    let place = origin;
    return sectionsOf(text).map(({ start, end }) => {
      const byte = place.byte + Buffer.byteLength(text.slice(place.offset, start));
      place = { byte, offset: start, ...positionAt(start) };
      return this.#record({ kind: 'text' }, text.slice(start, end), place);
    });
  }

  #record({ kind, table, requests }: Omit<Layout, 'scanner'>, text: string, place: Place): CutRecord {
    const request = (this.#requestOf ??= requests?.(this.#opening))?.(text);
    const extent = this.#extent(place, Buffer.byteLength(text), text.length);
    const record: SourceRecord = {
      kind,
      index: this.#index++,
      text,
      offset: extent.units.start,
      start: { line: place.line, character: place.character },
      readOnly: null,
      ...(table && { table }),
      ...(request !== undefined && { request }),
    };
    return { record, ...extent };
  }

  #extent(place: Place, bytes: number, units: number): Omit<CutRecord, 'record'> {
    const [byte, unit] = [place.byte + this.#markLength, place.offset + Math.sign(this.#markLength)];
    return { bytes: { start: byte, end: byte + bytes }, units: { start: unit, end: unit + units } };
  }
}

const UNFINISHED = 'This record is cut short, or is still being written.';
const ROW_END = /(?:\r\n?|\n)$/;
const NOT_TEXT =
  'This is not UTF-8 text: it has null or invalid bytes. If it is text, save the file as UTF-8.';

function faultOf(bytes: Buffer): string | undefined {
  if (bytes.length > LIMITS.recordBytes) return TOO_LARGE;
  return isUtf8(bytes) && !bytes.includes(0) ? undefined : NOT_TEXT;
}
