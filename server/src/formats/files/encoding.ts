import { isAscii } from 'node:buffer';
import type { DecoderStream } from 'iconv-lite';
import type { Span } from '../../core/text/span';
import type { CutRecord } from '../cutting/cutter';

/** How a file's text is stored. A byte order mark counts as text. */
export interface Encoding {
  decode(bytes: Buffer): string;
  /** Throws if the encoding lacks one of the characters. */
  encode(text: string): Buffer;
  /** Where a record lies among the file's own bytes. */
  spanOf(cut: CutRecord): Span;
}

const UTF_8: Encoding = {
  decode: (bytes) => bytes.toString(),
  encode: (text) => Buffer.from(text),
  spanOf: ({ bytes }) => bytes,
};

/** Turns a file's chunks into UTF-8. ASCII is the same in all encodings, so the first other byte settles which it is. */
export class Transcoder {
  encoding = UTF_8;
  isSettled = false;
  #decoder: DecoderStream | undefined;

  async push(chunk: Buffer): Promise<Buffer> {
    if (!this.isSettled && !isAscii(chunk)) await this.#settle(chunk);
    return this.#decoder ? Buffer.from(this.#decoder.write(chunk)) : chunk;
  }

  /** UTF-8 passes unchanged. So does an encoding that is not listed, and its records say that they cannot be read. */
  async #settle(chunk: Buffer): Promise<void> {
    this.isSettled = true;
    const { detect } = await import('chardet');
    const converted = CONVERTED.get(detect(sampleOf(chunk)) ?? '');
    if (!converted) return;
    const { name, unitBytes } = converted;
    // Node 20's own decoder reads Windows-1252 as Latin-1, and so loses "€" and curly quotes.
    const { default: iconv } = await import('iconv-lite');
    const decode = (bytes: Buffer): string => iconv.decode(bytes, name, KEEP_MARK);
    const encode = (text: string): Buffer => {
      const bytes = iconv.encode(text, name);
      const kept = decode(bytes);
      const lacking = kept === text ? undefined : Array.from(text).find((each) => !kept.includes(each));
      if (lacking === undefined) return bytes;
      throw new Error(`The file is in ${name}, which has no "${lacking}". Save it as UTF-8 first.`);
    };
    const spanOf = ({ units }: CutRecord): Span => ({
      start: units.start * unitBytes,
      end: units.end * unitBytes,
    });
    this.encoding = { decode, encode, spanOf };
    this.#decoder = iconv.getDecoder(name, KEEP_MARK);
  }
}

const SAMPLE_BYTES = 2048;
const KEEP_MARK = { stripBOM: false };

/** By chardet's names. */
const CONVERTED = new Map([
  ['UTF-16LE', { name: 'UTF-16LE', unitBytes: 2 }],
  ['UTF-16BE', { name: 'UTF-16BE', unitBytes: 2 }],
  ['windows-1252', { name: 'Windows-1252', unitBytes: 1 }],
  ['ISO-8859-1', { name: 'Windows-1252', unitBytes: 1 }],
]);

/** Whole characters around the first that is not ASCII. chardet needs to see four such, so they are repeated. */
function sampleOf(chunk: Buffer): Buffer {
  const start = Math.max(0, chunk.findIndex((byte) => byte > 0x7f) - SAMPLE_BYTES / 4);
  const around = chunk.subarray(start, start + SAMPLE_BYTES);
  const whole = around.subarray(0, around.findLastIndex((byte) => byte <= 0x7f) + 1);
  return Buffer.concat([whole, whole, whole, whole]);
}
