import { closeSync, openSync, readSync } from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { BYTES_OF, toFloat32 } from '../convert/floats';
import { CONVERTED_FILES, readModelManifest, type ModelManifest } from '../convert/manifest';
import { KeyValueCache } from './cache';
import { runsOf, type Activations, type Segment } from '../activations';
import { ropeTables } from './rope-tables';
import type { Tensors } from '../model-runner';
import { openSession, type Session } from '../session';

/**
 * Runs a converted model on this thread, which each run blocks. It serves one call at a time.
 *
 * Where a run starts and ends changes the last bits of the attention, and quantising magnifies those. So the caller's
 * segments fix the runs, and the cache is reused only in whole runs: activations are then the same to the bit, whatever
 * was read before and whatever follows.
 */
export class Decoder {
  readonly manifest: ModelManifest;
  readonly #folder: string;
  readonly #threads: number;
  readonly #session: Session;
  readonly #cache: KeyValueCache;
  /** Worked out only as far as it is needed. */
  #rope: Tensors = {};
  /** The runs that the cache holds. */
  readonly #runs: { readonly tokens: Segment; readonly activations: Activations }[] = [];
  #vocabularyHead: Session | undefined;
  /** How many tokens went through the network, and did not come from the cache. */
  tokensComputed = 0;

  static async open(folder: string, { threads }: { readonly threads: number }): Promise<Decoder> {
    const manifest = await readModelManifest(folder);
    const session = await openGraph(path.join(folder, CONVERTED_FILES.decoder), threads);
    return new Decoder(manifest, folder, threads, session);
  }

  private constructor(manifest: ModelManifest, folder: string, threads: number, session: Session) {
    this.manifest = manifest;
    this.#folder = folder;
    this.#threads = threads;
    this.#session = session;
    this.#cache = new KeyValueCache(manifest);
  }

  /** Reads the segments as one text from its start, and yields the activations of each. None may be empty. */
  async *read(segments: readonly Segment[], signal?: AbortSignal): AsyncGenerator<Activations> {
    let [index, position] = [0, 0];
    for (const segment of segments) {
      const parts: Activations[] = [];
      for (const tokens of runsOf(segment)) {
        signal?.throwIfAborted();
        const cached = this.#runs[index];
        if (cached && isDeepStrictEqual(cached.tokens, tokens)) parts.push(cached.activations);
        else {
          this.#forgetFrom(index, position);
          parts.push(await this.append(tokens));
        }
        index += 1;
        position += tokens.length;
      }
      yield joined(parts);
    }
    this.#forgetFrom(index, position);
  }

  /** Reads on from where the last call ended, in one run. */
  async append(tokens: Segment): Promise<Activations> {
    const activations = await this.#run(tokens);
    this.#runs.push({ tokens, activations });
    return activations;
  }

  /** The logits of the whole vocabulary, for each row of final states. */
  async vocabularyLogits(states: Float32Array): Promise<Float32Array> {
    const file = path.join(this.#folder, CONVERTED_FILES.vocabularyHead);
    this.#vocabularyHead ??= await openGraph(file, this.#threads);
    const { hiddenSize } = this.manifest;
    const state = { data: states, dims: [1, states.length / hiddenSize, hiddenSize] };
    return floatsIn(await this.#vocabularyHead({ state }), 'logits');
  }

  #forgetFrom(run: number, position: number): void {
    this.#runs.length = run;
    this.#cache.length = position;
  }

  async #run(tokens: Segment): Promise<Activations> {
    const { contextTokens, hiddenSize, tappedLayers } = this.manifest;
    const past = this.#cache.length;
    const total = past + tokens.length;
    if (total > contextTokens) throw new RangeError(`The model reads at most ${contextTokens} tokens.`);
    if (total > (this.#rope['sines']?.dims[0] ?? 0)) this.#rope = ropeTables(this.manifest, 2 * total);
    const outputs = await this.#session({
      ...this.#cache.feeds(tokens.length),
      embeddings: { data: this.#embed(tokens), dims: [1, tokens.length, hiddenSize] },
      pastTokens: { data: Int32Array.of(past), dims: [1] },
      totalTokens: { data: Int32Array.of(total), dims: [1] },
      ...this.#rope,
    });
    const output = (name: string): Float32Array => floatsIn(outputs, name);
    this.#cache.append(output('entries'), tokens.length);
    this.tokensComputed += tokens.length;
    const states = [...tappedLayers.map((layer) => output(`state.${layer}`)), output('state')];
    return { states, logits: output('logits') };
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

function openGraph(file: string, threads: number): Promise<Session> {
  return openSession(file, {
    intraOpNumThreads: threads,
    // The graph is fused already, and its sizes differ from run to run.
    graphOptimizationLevel: 'basic',
    enableMemPattern: false,
    logSeverityLevel: 4,
    // The decoder and the head take turns, and the idle one's threads would spin on the other's cores.
    extra: { session: { set_denormal_as_zero: '1', force_spinning_stop: '1' } },
  });
}

/** Empty if the graph has no such output. */
function floatsIn(outputs: Tensors, name: string): Float32Array {
  const data = outputs[name]?.data;
  return data instanceof Float32Array ? data : new Float32Array();
}

function joined(parts: readonly Activations[]): Activations {
  const [first] = parts;
  if (!first) throw new RangeError('A segment has no tokens.');
  if (parts.length === 1) return first;
  return {
    states: first.states.map((_, tap) => concatenated(parts.flatMap(({ states }) => states[tap] ?? []))),
    logits: concatenated(parts.map(({ logits }) => logits)),
  };
}

function concatenated(arrays: readonly Float32Array[]): Float32Array {
  const all = new Float32Array(arrays.reduce((sum, { length }) => sum + length, 0));
  let offset = 0;
  for (const array of arrays) {
    all.set(array, offset);
    offset += array.length;
  }
  return all;
}
