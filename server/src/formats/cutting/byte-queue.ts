import { CARRIAGE_RETURN, LINE_FEED } from './scanner';

/** A place in a file, in bytes and as text. */
export interface Place {
  readonly byte: number;
  readonly offset: number;
  readonly line: number;
  readonly character: number;
}

/** The bytes of a UTF-8 file that have arrived but are not yet used, and the place of the first of them. */
export class ByteQueue {
  readonly #chunks: Uint8Array[] = [];
  #place: Place = { byte: 0, offset: 0, line: 0, character: 0 };
  #lastByte = 0;

  get place(): Place {
    return this.#place;
  }

  push(chunk: Uint8Array): void {
    this.#chunks.push(chunk);
  }

  /** Removes the bytes before this one and returns them. */
  takeUntil(byte: number): Uint8Array[] {
    const taken: Uint8Array[] = [];
    for (let chunk; this.#place.byte < byte && (chunk = this.#chunks.shift());) {
      const wanted = byte - this.#place.byte;
      if (wanted < chunk.length) this.#chunks.unshift(chunk.subarray(wanted));
      const part = chunk.subarray(0, wanted);
      this.#advance(part);
      taken.push(part);
    }
    return taken;
  }

  #advance(bytes: Uint8Array): void {
    const { byte, offset: startOffset } = this.#place;
    let { line } = this.#place;
    let lineStart = startOffset - this.#place.character;
    // How many more UTF-16 units than bytes have passed.
    let surplus = 0;
    for (let index = 0; index < bytes.length; index++) {
      const value = bytes[index] ?? 0;
      if (value >= 0x80) surplus += value < 0xc0 ? -1 : value >= 0xf0 ? 1 : 0;
      else if (value === LINE_FEED || value === CARRIAGE_RETURN) {
        if (value === CARRIAGE_RETURN || (bytes[index - 1] ?? this.#lastByte) !== CARRIAGE_RETURN) line++;
        lineStart = startOffset + index + surplus + 1;
      }
    }
    const offset = startOffset + bytes.length + surplus;
    this.#lastByte = bytes.at(-1) ?? this.#lastByte;
    this.#place = { byte: byte + bytes.length, offset, line, character: offset - lineStart };
  }
}
