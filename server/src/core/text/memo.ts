/** Works something out from a text alone. It may ask the memo for other readings. */
export type Reader<T> = (text: string, memo: Memo) => T;

/** In characters, of the texts of one version. Readings take some hundred times the room of their text. */
const CAPACITY = 250_000;
/** What an entry counts for beside its text, so that many short texts fill the memo too. */
const ENTRY_SIZE = 16;

interface Entry {
  readonly text: string;
  readonly readings: Map<Reader<unknown>, unknown>;
}

/** What was read from the texts of a document that changes, so that an edit costs what it changed. */
export class Memo {
  #current = new Map<string, Entry>();
  #earlier = new Map<string, Entry>();
  #size = 0;

  /**
   * The reader's result for a text. The reader is part of the key, so declare it once, in its module. Equal texts may
   * share a result, so nobody may change it. A full memo keeps no more, and reads again.
   */
  read<T>(reader: Reader<T>, text: string): T {
    const entry = this.#current.get(text) ?? this.#keep(text);
    if (!entry) return reader(text, this);
    const known = entry.readings.get(reader);
    if (known !== undefined) return known as T;
    const reading = reader(entry.text, this);
    entry.readings.set(reader, reading);
    return reading;
  }

  /** Call before each new version. It forgets the texts that the last one did not use. */
  turn(): void {
    // A version that was given up before it read anything says nothing about what is in use.
    if (this.#current.size === 0) return;
    this.#earlier = this.#current;
    this.#current = new Map();
    this.#size = 0;
  }

  #keep(text: string): Entry | null {
    if (this.#size + text.length > CAPACITY) return null;
    this.#size += text.length + ENTRY_SIZE;
    const entry = this.#earlier.get(text) ?? { text: detached(text), readings: new Map() };
    this.#current.set(entry.text, entry);
    return entry;
  }
}

/** A copy. In V8 a slice keeps the whole document that it was cut from alive. */
function detached(text: string): string {
  return ` ${text}`.slice(1);
}
