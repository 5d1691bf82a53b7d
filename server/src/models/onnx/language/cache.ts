import type { Tensor, Tensors } from '../model-runner';
import type { ModelManifest } from '../convert/manifest';

/** The attention's work grows with the capacity, so that stays within this many tokens of the need. */
const CAPACITY_STEP = 128;

/**
 * The keys and values of the tokens read so far. They live here and the graph gives back only the new ones, because
 * onnxruntime-node copies every output.
 */
export class KeyValueCache {
  readonly #manifest: ModelManifest;
  /** For each layer its keys and then its values, as [head, capacity, dimension]. */
  readonly #stores: Float32Array[];
  #capacity = 0;
  #feeds: Record<string, Tensor> = {};
  /** Lowering this forgets the tokens after it. */
  length = 0;

  constructor(manifest: ModelManifest) {
    this.#manifest = manifest;
    this.#stores = Array.from({ length: 2 * manifest.layers }, () => new Float32Array());
  }

  /** The graph's inputs for a run that adds so many tokens. */
  feeds(newTokens: number): Tensors {
    const capacity = Math.ceil((this.length + newTokens) / CAPACITY_STEP) * CAPACITY_STEP;
    if (capacity !== this.#capacity) this.#resize(capacity);
    const mask = new Float32Array(capacity).fill(-Infinity, this.length);
    return { ...this.#feeds, mask: { data: mask, dims: [capacity] } };
  }

  /** `entries` is [store, head, token, dimension]. */
  append(entries: Float32Array, newTokens: number): void {
    const { keyValueHeads, headSize } = this.#manifest;
    const size = newTokens * headSize;
    for (const [index, store] of this.#stores.entries()) {
      for (let head = 0; head < keyValueHeads; head++) {
        const start = (index * keyValueHeads + head) * size;
        store.set(entries.subarray(start, start + size), (head * this.#capacity + this.length) * headSize);
      }
    }
    this.length += newTokens;
  }

  /** Moves the heads within the memory at hand where it is enough, as fresh memory is slow and freed late. */
  #resize(capacity: number): void {
    const { keyValueHeads, headSize } = this.#manifest;
    const size = keyValueHeads * capacity * headSize;
    const heads = Array.from({ length: keyValueHeads }, (_, head) => head);
    if (capacity > this.#capacity) heads.reverse();
    for (const [index, old] of this.#stores.entries()) {
      const store = old.length >= size ? old : new Float32Array(2 * size);
      for (const head of heads) {
        const start = head * this.#capacity * headSize;
        store.set(old.subarray(start, start + this.length * headSize), head * capacity * headSize);
      }
      this.#stores[index] = store;
      const name = `${index % 2 === 0 ? 'keys' : 'values'}.${Math.floor(index / 2)}`;
      this.#feeds[name] = { data: store.subarray(0, size), dims: [1, keyValueHeads, capacity, headSize] };
    }
    this.#capacity = capacity;
  }
}
