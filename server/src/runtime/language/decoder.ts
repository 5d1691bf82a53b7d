import { closeSync, openSync, readSync } from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { InferenceSession, Tensor } from 'onnxruntime-node';
import { BYTES_OF, toFloat32 } from '../convert/floats';
import { CONVERTED_FILES, readModelManifest, type ModelManifest } from '../convert/manifest';
import { KeyValueCache } from './cache';
import type { Reading, Segment } from './reading';
import { RopeTable } from './rope-table';

/** Bounds a run's working memory, and the wait for a cancellation. */
const MAX_RUN_TOKENS = 128;

/**
 * Runs a converted model on this thread, which each run blocks. It serves one call at a time.
 *
 * Where a run starts and ends changes the last bits of the attention, and quantising magnifies those. So the caller's
 * segments fix the runs, and the cache is reused only in whole runs: a reading is then the same to the bit, whatever
 * was read before and whatever follows.
 */
export class Decoder {
  readonly manifest: ModelManifest;
  readonly #folder: string;
  readonly #options: InferenceSession.SessionOptions;
  readonly #session: InferenceSession;
  readonly #cache: KeyValueCache;
  readonly #rope: RopeTable;
  /** The runs that the cache holds. */
  readonly #runs: { readonly tokens: Segment; readonly reading: Reading }[] = [];
  #vocabularyHead: InferenceSession | undefined;
  /** How many tokens went through the network, and did not come from the cache. */
  tokensComputed = 0;

  static async open(folder: string, { threads }: { readonly threads: number }): Promise<Decoder> {
    const manifest = await readModelManifest(folder);
    const options: InferenceSession.SessionOptions = {
      intraOpNumThreads: threads,
      // The graph is fused already, and its sizes differ from run to run.
      graphOptimizationLevel: 'basic',
      enableMemPattern: false,
      logSeverityLevel: 4,
      extra: { session: { set_denormal_as_zero: '1' } },
    };
    const session = await InferenceSession.create(path.join(folder, CONVERTED_FILES.decoder), options);
    return new Decoder(manifest, folder, options, session);
  }

  private constructor(
    manifest: ModelManifest,
    folder: string,
    options: InferenceSession.SessionOptions,
    session: InferenceSession,
  ) {
    this.manifest = manifest;
    this.#folder = folder;
    this.#options = options;
    this.#session = session;
    this.#cache = new KeyValueCache(manifest);
    this.#rope = new RopeTable(manifest);
  }

  /** Reads the segments as one text from its start, and yields a reading for each. None may be empty. */
  async *read(segments: readonly Segment[], signal?: AbortSignal): AsyncGenerator<Reading> {
    let [index, position] = [0, 0];
    for (const segment of segments) {
      const parts: Reading[] = [];
      for (let start = 0; start < segment.length; start += MAX_RUN_TOKENS) {
        signal?.throwIfAborted();
        const tokens = segment.slice(start, start + MAX_RUN_TOKENS);
        const cached = this.#runs[index];
        if (cached && isDeepStrictEqual(cached.tokens, tokens)) parts.push(cached.reading);
        else {
          this.#runs.length = index;
          this.#cache.length = position;
          const reading = await this.#run(tokens);
          this.#runs.push({ tokens, reading });
          parts.push(reading);
        }
        index += 1;
        position += tokens.length;
      }
      yield joined(parts);
    }
  }

  /** The logits of the whole vocabulary, for each row of final states. */
  async vocabularyLogits(states: Float32Array): Promise<Float32Array> {
    const file = path.join(this.#folder, CONVERTED_FILES.vocabularyHead);
    this.#vocabularyHead ??= await InferenceSession.create(file, this.#options);
    const { hiddenSize } = this.manifest;
    const state = new Tensor(states, [1, states.length / hiddenSize, hiddenSize]);
    return floatsOf((await this.#vocabularyHead.run({ state })).logits);
  }

  async close(): Promise<void> {
    await this.#session.release();
    await this.#vocabularyHead?.release();
  }

  async #run(tokens: Segment): Promise<Reading> {
    const { contextTokens, hiddenSize, tappedLayers } = this.manifest;
    const past = this.#cache.length;
    const total = past + tokens.length;
    if (total > contextTokens) throw new RangeError(`The model reads at most ${contextTokens} tokens.`);
    this.#rope.cover(total);
    const { cosines, sines, positions, pairs } = this.#rope;
    const outputs = await this.#session.run({
      ...this.#cache.feeds(tokens.length),
      embeddings: new Tensor(this.#embed(tokens), [1, tokens.length, hiddenSize]),
      pastTokens: new Tensor(Int32Array.of(past)),
      totalTokens: new Tensor(Int32Array.of(total)),
      lastPosition: new Tensor(Int32Array.of(total - 1)),
      cosines: new Tensor(cosines, [positions, pairs]),
      sines: new Tensor(sines, [positions, pairs]),
    });
    this.#cache.append(floatsOf(outputs.entries), tokens.length);
    this.tokensComputed += tokens.length;
    const states = [...tappedLayers.map((layer) => outputs[`state.${layer}`]), outputs.state];
    return { states: states.map(floatsOf), logits: floatsOf(outputs.logits) };
  }

  #embed(tokens: Segment): Float32Array {
    const { embeddingType, hiddenSize, vocabularySize } = this.manifest;
    const rowBytes = hiddenSize * BYTES_OF[embeddingType];
    const rows = new Uint8Array(tokens.length * rowBytes);
    const file = path.join(this.#folder, CONVERTED_FILES.embeddings);
    const descriptor = openSync(file, 'r');
    try {
      for (const [row, token] of tokens.entries()) {
        if (!(token < vocabularySize))
          throw new RangeError(`The tokenizer gave token ${token}, which the model lacks.`);
        const read = readSync(descriptor, rows, row * rowBytes, rowBytes, token * rowBytes);
        if (read < rowBytes) throw new Error(`${file} is truncated.`);
      }
    } finally {
      closeSync(descriptor);
    }
    return toFloat32(rows, embeddingType);
  }
}

function floatsOf(tensor: Tensor | undefined): Float32Array {
  return tensor?.data instanceof Float32Array ? tensor.data : new Float32Array();
}

function joined(parts: readonly Reading[]): Reading {
  const [first] = parts;
  if (!first) throw new RangeError('A segment has no tokens.');
  if (parts.length === 1) return first;
  const join = (pick: (part: Reading) => Float32Array | undefined): Float32Array => {
    const arrays = parts.map((part) => pick(part) ?? new Float32Array());
    const all = new Float32Array(arrays.reduce((sum, { length }) => sum + length, 0));
    arrays.reduce((offset, array) => (all.set(array, offset), offset + array.length), 0);
    return all;
  };
  return {
    states: first.states.map((_, tap) => join((part) => part.states[tap])),
    logits: join((part) => part.logits),
  };
}
