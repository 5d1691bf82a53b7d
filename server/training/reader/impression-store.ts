import { createHash } from 'node:crypto';
import { appendFileSync, createReadStream, existsSync, mkdirSync } from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { LanguageModelClient } from '../../src/models/onnx/language/client';
import { obtainModel } from '../../src/models/store/obtain';
import { shortHash } from '../../src/models/store/source';
import type { Impression, ReadSteps } from '../../src/models/scorers/reader/impressions';
import { READER, readerIn } from '../../src/models/catalog/reader';

type Stored = Omit<Impression, 'state'> & { readonly key: string; readonly state: string };

/** Keeps every step's impression on disk, so that a run of hours can stop and go on. */
export class ImpressionStore {
  readonly #file: string;
  readonly #source: string;
  readonly #known = new Map<string, Impression>();
  #readSteps: ReadSteps | undefined;

  /** `source` is the reader's own language model, or another with its tokenizer. */
  static async open(workFolder: string, source = READER.source): Promise<ImpressionStore> {
    mkdirSync(workFolder, { recursive: true });
    const file = path.join(workFolder, `impressions-${shortHash([source])}.jsonl`);
    const store = new ImpressionStore(file, source);
    if (existsSync(file)) await store.#load();
    return store;
  }

  private constructor(file: string, source: string) {
    this.#file = file;
    this.#source = source;
  }

  async read(problem: string, steps: readonly string[]): Promise<Impression[]> {
    const keys = keysOf(problem, steps);
    if (!keys.every((key) => this.#known.has(key))) {
      const pending = [...keys];
      this.#readSteps ??= await openReader(this.#source);
      await this.#readSteps(problem, steps, (impression) => this.#keep(pending.shift() ?? '', impression));
    }
    return keys.flatMap((key) => this.#known.get(key) ?? []);
  }

  #keep(key: string, impression: Impression): void {
    if (this.#known.has(key)) return;
    this.#known.set(key, impression);
    const stored: Stored = {
      key,
      ...impression,
      state: Buffer.from(impression.state.buffer).toString('base64'),
    };
    appendFileSync(this.#file, `\n${JSON.stringify(stored)}`);
  }

  async #load(): Promise<void> {
    for await (const line of createInterface({ input: createReadStream(this.#file) })) {
      // A run that was killed may have left half a line.
      if (!line.endsWith('}')) continue;
      const { key, state, ...rest } = JSON.parse(line) as Stored;
      const bytes = Uint8Array.from(Buffer.from(state, 'base64'));
      this.#known.set(key, { ...rest, state: new Float32Array(bytes.buffer) });
    }
  }
}

async function openReader(source: string): Promise<ReadSteps> {
  const { folder } = await obtainModel(source, READER.conversion);
  return readerIn(folder, new LanguageModelClient());
}

/** A step's key covers all the text up to it, which is all that its impression depends on. */
function keysOf(problem: string, steps: readonly string[]): string[] {
  const hash = createHash('sha1').update(JSON.stringify(problem));
  return steps.map((step) => hash.update(JSON.stringify(step)).copy().digest('hex'));
}
