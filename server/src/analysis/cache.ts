import { LRUCache } from 'lru-cache';

/** A kind of answer, and the digest of the text that it is about. */
export type Key<Answer> = string & { readonly answer?: Answer };

interface Entry {
  readonly inputs: readonly unknown[];
  readonly answer: unknown;
}

/** What an entry takes beside its answer. */
const ENTRY_BYTES = 300;

/** The answers that are kept in memory. Those that were not asked for the longest make room. */
export class Cache {
  readonly #entries: LRUCache<string, Entry>;
  readonly #shared: Cache | undefined;

  /** What is kept here is kept in `shared` too, and what is missing here is looked for there. */
  constructor(megabytes: number, shared?: Cache) {
    this.#entries = new LRUCache({ maxSize: Math.min(megabytes * 2 ** 20, Number.MAX_SAFE_INTEGER) });
    this.#shared = shared;
  }

  /** `inputs` are all that the answer was computed from beside the text. Objects count by their identity. */
  get<Answer>(key: Key<Answer>, inputs: readonly unknown[] = []): Answer | undefined {
    const entry = this.#entries.get(key);
    return entry?.inputs.every((input, index) => input === inputs[index])
      ? (entry.answer as Answer)
      : this.#shared?.get(key, inputs);
  }

  /** Takes the place of the answer for other inputs. `bytes` is an estimate. */
  set<Answer>(key: Key<Answer>, inputs: readonly unknown[], answer: Answer, bytes: number): void {
    this.#entries.set(key, { inputs, answer }, { size: ENTRY_BYTES + bytes });
    this.#shared?.set(key, inputs, answer, bytes);
  }

  delete(key: string): void {
    this.#entries.delete(key);
    this.#shared?.delete(key);
  }
}
