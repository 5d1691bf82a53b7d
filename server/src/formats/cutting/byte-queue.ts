import { StringDecoder } from 'node:string_decoder';
import { lineStartsOf } from '../../core/text/position';

/** A place in a file, in bytes and as text. */
export interface Place {
  readonly byte: number;
  readonly offset: number;
  readonly line: number;
  readonly character: number;
}

/** The bytes of a UTF-8 file that have arrived but are not yet used. */
export class ByteQueue {
  /** Of the first of them. */
  place: Place = { byte: 0, offset: 0, line: 0, character: 0 };
  /** How many bytes have arrived in all. */
  received = 0;
  readonly #chunks: Uint8Array[] = [];
  readonly #decoder = new StringDecoder();
  #afterReturn = false;

  push(chunk: Uint8Array): void {
    this.#chunks.push(chunk);
    this.received += chunk.length;
  }

  /** Removes the bytes before this one and returns them. */
  takeUntil(byte: number): { bytes: Buffer; text: string } {
    const taken: Uint8Array[] = [];
    for (let wanted = byte - this.place.byte, chunk; wanted > 0 && (chunk = this.#chunks.shift());) {
      if (wanted < chunk.length) this.#chunks.unshift(chunk.subarray(wanted));
      taken.push(chunk.subarray(0, wanted));
      wanted -= chunk.length;
    }
    const bytes = Buffer.concat(taken);
    const text = this.#decoder.write(bytes);
    const lineStarts = lineStartsOf(text);
    this.place = {
      byte: this.place.byte + bytes.length,
      offset: this.place.offset + text.length,
      line: this.place.line + lineStarts.length - Number(this.#afterReturn && text.startsWith('\n')),
      character: text.length - (lineStarts.at(-1) ?? -this.place.character),
    };
    if (text !== '') this.#afterReturn = text.endsWith('\r');
    return { bytes, text };
  }
}
