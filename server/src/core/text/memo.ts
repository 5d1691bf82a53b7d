/** Works something out from a text alone. It may ask the memo for the results of other readers. */
export type Reader<T> = (text: string, memo: Memo) => T;

/** In characters, of the texts of one version. Results take some hundred times the room of their text. */
const CAPACITY = 250_000;
/** What an entry counts for beside its text, so that many short texts fill the memo too. */
const ENTRY_SIZE = 16;
/** A memo keeps one call of `derive` for this many characters of its capacity. */
const CALL_SIZE = 5;
/** Calls with one first argument are searched in turn. */
const MOST_CALLS_OF_A_KEY = 32;

interface Call {
  readonly compute: unknown;
  readonly args: readonly unknown[];
  readonly result: unknown;
  /** The last version that made it. */
  version: number;
}

interface Entry {
  readonly text: string;
  readonly results: Map<Reader<unknown>, unknown>;
}

/** What was read from the texts of a document that changes, so that an edit costs what it changed. */
export class Memo {
  #current = new Map<string, Entry>();
  #earlier = new Map<string, Entry>();
  #size = 0;
  /** By first argument. */
  readonly #calls = new Map<unknown, Call[]>();
  readonly #latest = new Map<unknown, Pick<Call, 'args' | 'result'>>();
  #callCount = 0;
  #version = 0;

  constructor(private readonly capacity = CAPACITY) {}

  /** For a trace with no next version, where keeping costs more than it saves. It keeps its first text only: the problem. */
  static forOneRun(): Memo {
    return new Memo(1);
  }

  /**
   * The reader's result for a text. The reader is part of the key, so declare it once, in its module. Equal texts may
   * share a result, so nobody may change it. A full memo keeps no more, and reads again.
   */
  read<T>(reader: Reader<T>, text: string): T {
    const entry = this.#current.get(text) ?? this.#keep(text);
    if (!entry) return reader(text, this);
    const known = entry.results.get(reader);
    if (known !== undefined) return known as T;
    const result = reader(entry.text, this);
    entry.results.set(reader, result);
    return result;
  }

  /** An equal text that keeps no document alive, and that the memo finds without comparing its characters. */
  copyOf(text: string): string {
    return (this.#current.get(text) ?? this.#keep(text))?.text ?? detached(text);
  }

  /**
   * The result of a pure function of things that the memo gave, which stay the same objects while their text
   * does. Arguments are compared by identity, and lists by their items. Put first the one that fewest calls share.
   */
  derive<Args extends readonly [unknown, ...unknown[]], T>(
    compute: (...args: Args) => T,
    ...args: NoInfer<Args>
  ): T {
    if (this.capacity < CALL_SIZE) return compute(...args);
    const key = keyOf(args);
    const calls = this.#calls.get(key) ?? [];
    for (const call of calls) {
      if (call.compute !== compute || !areSame(call.args, args)) continue;
      call.version = this.#version;
      return call.result as T;
    }
    const result = compute(...args);
    if (this.#callCount * CALL_SIZE < this.capacity && calls.length < MOST_CALLS_OF_A_KEY) {
      this.#callCount++;
      this.#calls.set(key, [...calls, { compute, args, result, version: this.#version }]);
    }
    return result;
  }

  /** As `derive`, for a result so large that only a function's latest is kept. It is kept even for one run. */
  latest<Args extends readonly unknown[], T>(compute: (...args: Args) => T, ...args: NoInfer<Args>): T {
    const last = this.#latest.get(compute);
    if (last && areSame(last.args, args)) return last.result as T;
    const result = compute(...args);
    this.#latest.set(compute, { args, result });
    return result;
  }

  /** Call before each new version. It forgets what the last one did not use. */
  turn(): void {
    // A version that was given up before it read anything says nothing about what is in use.
    if (this.#current.size === 0) return;
    this.#earlier = this.#current;
    this.#current = new Map();
    this.#size = 0;
    const isInUse = ({ version }: Call): boolean => version === this.#version;
    this.#callCount = 0;
    this.#calls.forEach((calls, key) => {
      const kept = calls.every(isInUse) ? calls : calls.filter(isInUse);
      this.#callCount += kept.length;
      if (kept.length === 0) this.#calls.delete(key);
      else if (kept !== calls) this.#calls.set(key, kept);
    });
    this.#version++;
  }

  #keep(text: string): Entry | null {
    if (this.#size >= this.capacity) return null;
    this.#size += text.length + ENTRY_SIZE;
    const entry = this.#earlier.get(text) ?? { text: detached(text), results: new Map() };
    this.#current.set(entry.text, entry);
    return entry;
  }
}

/** The first thing in the arguments that is no list. */
function keyOf(value: unknown): unknown {
  return Array.isArray(value) ? keyOf(value[0]) : value;
}

function areSame(a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true;
  if (!Array.isArray(a) || !Array.isArray(b) || a.length !== b.length) return false;
  for (let index = 0; index < a.length; index++) if (!areSame(a[index], b[index])) return false;
  return true;
}

/** A copy. In V8 a slice keeps the whole document that it was cut from alive. */
function detached(text: string): string {
  return ` ${text}`.slice(1);
}
