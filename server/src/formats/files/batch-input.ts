import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { batchLineOf } from '../apis/batch';
import { unreadableRecord, type SourceRecord } from '../record';
import { cutFile, readBytes, type FileRecord } from './file-bytes';
import { isWithin } from './within';

/** Gives each result of a batch its request, from the input file in the same folder. Other records pass through. */
export class BatchInput {
  #input: Promise<InputFile | undefined> | undefined;
  readonly #answered = new Set<string>();

  constructor(
    private readonly outputPath: string,
    private readonly within?: string,
  ) {}

  /** All of a file's records, and then a failure if requests are left without a result. */
  async *joinAll(
    records: AsyncIterable<SourceRecord> | Iterable<SourceRecord>,
  ): AsyncGenerator<SourceRecord> {
    let count = 0;
    for await (const record of records) {
      count++;
      yield await this.join(record);
    }
    const input = await this.#input;
    const missing = [...(input?.requests.keys() ?? [])].filter((id) => !this.#answered.has(id));
    if (!input || missing.length === 0) return;
    const ids = [...missing.slice(0, IDS_SHOWN), ...(missing.length > IDS_SHOWN ? ['…'] : [])].join(', ');
    const share = `${missing.length} of the ${input.requests.size} requests in ${path.basename(input.path)}`;
    yield unreadableRecord(`There is no result for ${share}: ${ids}. See the batch's error file.`, count);
  }

  async join(record: SourceRecord): Promise<SourceRecord> {
    const line = batchLineOf(record);
    if (line?.kind !== 'result') return record;
    this.#answered.add(line.customId);
    const input = await (this.#input ??= findInput(this.outputPath, line.customId, this.within));
    const request = input?.requests.get(line.customId);
    if (!input || !request) return record;
    return { ...record, request: request.encoding.decode(await readBytes(input.path, request.bytes)) };
  }
}

interface InputFile {
  readonly path: string;
  readonly requests: ReadonlyMap<string, Request>;
}

type Request = Omit<FileRecord, 'record'>;

const IDS_SHOWN = 5;
const JSON_NAME = /\.(?:jsonl?|ndjson)$/i;
const NAMED_BY_ROLE = /(?:in|out)put|request|result|response/i;
const VENDOR_NAME = /^(?:msg)?batch|^file-/i;
const ROLE_WORD =
  /(?:in|out)puts?|requests?|results?|responses?|(?<![a-z])(?:in|out)(?![a-z])|\.\w+$|[^a-z\d]/g;

/** Batches reuse ids such as `request-1`, so among several inputs only one with a matching name will do. */
async function findInput(
  outputPath: string,
  customId: string,
  within?: string,
): Promise<InputFile | undefined> {
  const folder = path.dirname(outputPath);
  const names = (await readdir(folder).catch(() => [])).filter(
    (name) => JSON_NAME.test(name) && isWithin(within, path.join(folder, name)),
  );
  const stem = (name: string): string => name.toLowerCase().replace(ROLE_WORD, '');
  const namesakes = names.filter((name) => stem(name) === stem(path.basename(outputPath)));
  // "maths_output" and "payroll_input" say that they belong to different jobs. A vendor's name says nothing.
  const namesItsJob = (name: string): boolean =>
    NAMED_BY_ROLE.test(name) && !VENDOR_NAME.test(name) && stem(name) !== '';
  const strangers = names.filter((name) => !namesItsJob(name) || !namesItsJob(path.basename(outputPath)));
  for (const candidates of [namesakes, strangers]) {
    const found: InputFile[] = [];
    for (const name of candidates) {
      // A neighbour that cannot be read is simply not the input.
      const input = await indexInput(path.join(folder, name)).catch(() => undefined);
      if (input?.requests.has(customId) && found.push(input) > 1) return undefined;
    }
    if (found[0]) return found[0];
  }
  return undefined;
}

async function indexInput(inputPath: string): Promise<InputFile> {
  const requests = new Map<string, Request>();
  for await (const { record, ...request } of cutFile(inputPath, 'plain', {})) {
    const line = batchLineOf(record);
    if (line?.kind === 'request') requests.set(line.customId, request);
    else if (requests.size === 0) break;
  }
  return { path: inputPath, requests };
}
