import { createHash } from 'node:crypto';
import { appendFileSync, createReadStream, existsSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { loadTokenizer } from '../../src/runtime/convert/tokenizer';
import { Decoder } from '../../src/runtime/language/decoder';
import { impressionsOf, type Impression, type LanguageModel } from '../../src/scorers/reader/impressions';

type Stored = Omit<Impression, 'state'> & { readonly key: string; readonly state: string };

/** Keeps every step's impression on disk, so that a run of hours can stop and go on. */
export class ImpressionStore {
  readonly #file: string;
  readonly #openModel: () => Promise<LanguageModel>;
  readonly #known = new Map<string, Impression>();
  #model: LanguageModel | undefined;

  static async open(file: string, modelFolder: () => Promise<string>, threads: number): Promise<ImpressionStore> {
    const store = new ImpressionStore(file, async () => {
      const folder = await modelFolder();
      const decoder = await Decoder.open(folder, { threads });
      return { tokenizer: await loadTokenizer(folder), read: (segments) => decoder.read(segments) };
    });
    if (existsSync(file)) await store.#load();
    return store;
  }

  private constructor(file: string, openModel: () => Promise<LanguageModel>) {
    this.#file = file;
    this.#openModel = openModel;
  }

  /** Null unless every step has been read. */
  known(problem: string, steps: readonly string[]): Impression[] | null {
    const impressions = keysOf(problem, steps).flatMap((key) => this.#known.get(key) ?? []);
    return impressions.length === steps.length ? impressions : null;
  }

  async read(problem: string, steps: readonly string[]): Promise<Impression[]> {
    const known = this.known(problem, steps);
    if (known) return known;
    this.#model ??= await this.#openModel();
    const keys = keysOf(problem, steps);
    const impressions: Impression[] = [];
    for await (const impression of impressionsOf(this.#model, problem, steps)) {
      const key = keys[impressions.push(impression) - 1] ?? '';
      if (this.#known.has(key)) continue;
      this.#known.set(key, impression);
      const stored: Stored = { key, ...impression, state: Buffer.from(impression.state.buffer).toString('base64') };
      appendFileSync(this.#file, `\n${JSON.stringify(stored)}`);
    }
    return impressions;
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

/** A step's key covers all the text up to it, which is all that its impression depends on. */
function keysOf(problem: string, steps: readonly string[]): string[] {
  const hash = createHash('sha1').update(JSON.stringify(problem));
  return steps.map((step) => hash.update(JSON.stringify(step)).copy().digest('hex'));
}
