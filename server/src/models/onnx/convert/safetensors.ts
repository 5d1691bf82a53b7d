import { existsSync } from 'node:fs';
import { open, stat } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { SINGLE_WEIGHTS, WEIGHTS_INDEX } from './describe';
import { BYTES_OF, FLOAT_TYPES, toFloat32, type FloatType } from './floats';
import { readJsonFile } from './json-file';

/** The format's own limit. */
const MAX_HEADER_BYTES = 100e6;

const offset = z.int().nonnegative();
const entry = z.object({
  dtype: z.string(),
  shape: z.array(offset),
  data_offsets: z.tuple([offset, offset]),
});
const index = z.object({ weight_map: z.record(z.string(), z.string()) });

interface Listed {
  readonly file: string;
  readonly dtype: string;
  readonly shape: readonly number[];
  readonly start: number;
  readonly end: number;
}

/** A tensor that is still on disk. Its rows are read a range at a time; by default, all. */
export interface StoredTensor {
  readonly type: FloatType;
  readonly rows: number;
  bytes(from?: number, to?: number): Promise<Uint8Array>;
  floats(from?: number, to?: number): Promise<Float32Array>;
}

/** The tensors of a model folder, in one file or in shards. */
export class Checkpoint {
  readonly #listed: ReadonlyMap<string, Listed>;
  readonly #onRead: (values: number) => void;
  readonly #taken = new Set<string>();

  /** `onRead` hears how many values each read gets, and may throw to stop it. */
  constructor(listed: ReadonlyMap<string, Listed>, onRead: (values: number) => void) {
    this.#listed = listed;
    this.#onRead = onRead;
  }

  /** The tensors that nothing has asked for. */
  get untaken(): string[] {
    return [...this.#listed.keys()].filter((name) => !this.#taken.has(name));
  }

  has(name: string): boolean {
    return this.#listed.has(name);
  }

  take(name: string, shape: readonly [number, ...number[]]): StoredTensor {
    const listed = this.#listed.get(name);
    if (!listed) throw new Error(`The weights lack ${name}, which config.json calls for.`);
    const { file, dtype, shape: saved, start, end } = listed;
    const type = FLOAT_TYPES.find((known) => known === dtype);
    if (!type) throw new Error(`${name} is of type ${dtype}; bf16, fp16 and fp32 are supported.`);
    if (saved.join() !== shape.join())
      throw new Error(`${name} is ${saved.join('×')}, but config.json calls for ${shape.join('×')}.`);
    const [rows, columns = 1] = shape;
    const rowBytes = columns * BYTES_OF[type];
    if (end - start !== rows * rowBytes) throw new Error(`${file} is damaged at ${name}.`);
    this.#taken.add(name);
    const bytes = (from = 0, to = rows): Promise<Uint8Array> => {
      this.#onRead((to - from) * columns);
      return readRange(file, start + from * rowBytes, (to - from) * rowBytes);
    };
    return { type, rows, bytes, floats: async (from, to) => toFloat32(await bytes(from, to), type) };
  }
}

/** Reads only the headers. */
export async function listTensors(folder: string): Promise<Map<string, Listed>> {
  return new Map((await Promise.all((await weightFiles(folder)).map(tensorsIn))).flat());
}

async function weightFiles(folder: string): Promise<string[]> {
  const single = path.join(folder, SINGLE_WEIGHTS);
  if (existsSync(single)) return [single];
  const indexFile = path.join(folder, WEIGHTS_INDEX);
  const shards = index.safeParse(await readJsonFile(indexFile)).data?.weight_map;
  if (!shards) throw new Error(`${indexFile} has no weight_map.`);
  return [...new Set(Object.values(shards))].map((name) => {
    const file = path.join(folder, name);
    if (path.basename(name) === name && existsSync(file)) return file;
    throw new Error(`The shard ${name}, which ${WEIGHTS_INDEX} lists, is not in ${folder}.`);
  });
}

async function tensorsIn(file: string): Promise<[string, Listed][]> {
  const opening = Buffer.from(await readRange(file, 0, 8));
  if (opening.toString() === 'version ') {
    throw new Error(`${file} is a Git LFS pointer and not the weights. Run "git lfs pull" there.`);
  }
  const headerBytes = Number(opening.readBigUInt64LE());
  const header = headerBytes <= MAX_HEADER_BYTES && parseHeader(await readRange(file, 8, headerBytes));
  if (!header) throw new Error(`${file} is not a safetensors file.`);
  const { size } = await stat(file);
  return Object.entries(header).map(([name, { dtype, shape, data_offsets: offsets }]) => {
    const [start, end] = [8 + headerBytes + offsets[0], 8 + headerBytes + offsets[1]];
    if (end > size) throw truncated(file);
    return [name, { file, dtype, shape, start, end }];
  });
}

function parseHeader(bytes: Uint8Array): Record<string, z.infer<typeof entry>> | null {
  try {
    const withoutMetadata = (key: string, value: unknown): unknown =>
      key === '__metadata__' ? undefined : value;
    return z.record(z.string(), entry).parse(JSON.parse(new TextDecoder().decode(bytes), withoutMetadata));
  } catch {
    return null;
  }
}

async function readRange(file: string, start: number, length: number): Promise<Uint8Array> {
  const handle = await open(file);
  try {
    const bytes = new Uint8Array(length);
    for (let done = 0; done < length;) {
      const { bytesRead } = await handle.read(bytes, done, Math.min(length - done, 2 ** 30), start + done);
      if (bytesRead === 0) throw truncated(file);
      done += bytesRead;
    }
    return bytes;
  } finally {
    await handle.close();
  }
}

function truncated(file: string): Error {
  return new Error(`${file} is truncated. Download or copy it again.`);
}
