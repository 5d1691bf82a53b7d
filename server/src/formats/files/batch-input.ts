import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { batchLineOf } from '../apis/batch';
import type { SourceRecord } from '../record';
import type { Span } from '../../core/text/span';
import { cutFile, readBytes } from './file-bytes';

/** Gives each result of a batch its request, from the input file in the same folder. Other records pass through. */
export class BatchInput {
  #input: Promise<InputFile | undefined> | undefined;

  constructor(private readonly outputPath: string) {}

  async join(record: SourceRecord): Promise<SourceRecord> {
    const line = batchLineOf(record);
    if (line?.kind !== 'result') return record;
    const input = await (this.#input ??= findInput(this.outputPath, line.customId));
    const bytes = input?.requests.get(line.customId);
    return input && bytes ? { ...record, request: (await readBytes(input.path, bytes)).toString() } : record;
  }
}

interface InputFile {
  readonly path: string;
  readonly requests: ReadonlyMap<string, Span>;
}

const JSON_NAME = /\.(?:jsonl?|ndjson)$/i;
const NAMED_BY_ROLE = /(?:in|out)put|request|result|response/i;
const VENDOR_NAME = /^(?:msg)?batch|^file-/i;
const ROLE_WORD =
  /(?:in|out)puts?|requests?|results?|responses?|(?<![a-z])(?:in|out)(?![a-z])|\.\w+$|[^a-z\d]/g;

/** Batches reuse ids such as `request-1`, so among several inputs only one with a matching name will do. */
async function findInput(outputPath: string, customId: string): Promise<InputFile | undefined> {
  const folder = path.dirname(outputPath);
  const names = (await readdir(folder).catch(() => [])).filter((name) => JSON_NAME.test(name));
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
  const requests = new Map<string, Span>();
  for await (const { record, bytes } of cutFile(inputPath, 'plain', {})) {
    const line = batchLineOf(record);
    if (line?.kind === 'request') requests.set(line.customId, bytes);
    else if (requests.size === 0) break;
  }
  return { path: inputPath, requests };
}
