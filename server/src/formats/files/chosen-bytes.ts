import type { ReadOptions, SourceRecord } from '../record';
import type { Span } from '../../core/text/span';
import { cutFile } from './cut-file';
import { fileChunks, type Packaging } from './file-bytes';

/** More than this between two records is no separator, but rows that the reader passed over. */
const LONGEST_GAP = 4096;
const SEPARATOR = /^[\s,]*$/;
const LINE_PADDING = /^[ \t]+(?=[\r\n])/;
const JSON_STRING = /"(?:[^"\\]|\\.)*"/g;
const BYTE_ORDER_MARK = /^\uFEFF?/;

/** A plain or gzipped file's content with only some of its records. A header, or the JSON around a list, stays. */
export async function* chosenBytes(
  path: string,
  packaging: Packaging,
  choose: (record: SourceRecord) => boolean,
  options: ReadOptions,
): AsyncGenerator<Uint8Array | string> {
  const content = new ForwardReader(fileChunks(path, packaging));
  let frame: { kind: SourceRecord['kind']; closers: string } | undefined;
  let previousEnd = 0;
  let lastWritten: number | undefined;
  try {
    for await (const { record, bytes } of cutFile(path, packaging, options)) {
      const isFirst = record.index === 0;
      const isChosen = choose(record);
      const isRead = isFirst || (isChosen && bytes.start - previousEnd <= LONGEST_GAP);
      const before = isRead ? await content.read({ start: previousEnd, end: bytes.start }) : null;
      const gap = before?.toString() ?? null;
      previousEnd = bytes.end;
      frame ??= {
        kind: record.kind,
        closers: record.table || record.kind === 'text' ? '' : closersOf(gap ?? ''),
      };
      // In a document, the text above a trace is its title.
      const isDocument = frame.kind === 'text';
      if (isFirst && before)
        yield isDocument && !isChosen ? (BYTE_ORDER_MARK.exec(gap ?? '')?.[0] ?? '') : before;
      if (!isChosen) continue;
      const hasWritten = lastWritten !== undefined;
      if (isDocument && !isFirst) yield hasWritten ? (gap ?? '\n\n') : (gap?.trimStart() ?? '');
      else if (hasWritten)
        yield separator(
          lastWritten === record.index - 1 ? gap : gap && gap.replace(LINE_PADDING, ''),
          frame.closers !== '',
        );
      yield await content.read(bytes);
      lastWritten = record.index;
    }
    const tail = (await content.read({ start: previousEnd, end: previousEnd + LONGEST_GAP })).toString(
      'latin1',
    );
    if (!frame?.closers) yield /^[ \t\r\n]*/.exec(tail)?.[0] ?? '';
    else if (!tail.trimStart().startsWith(']')) yield `\n${frame.closers}\n`;
    else yield Buffer.concat([Buffer.from(tail, 'latin1'), await content.read({ start: 0, end: Infinity })]);
  } finally {
    await content.close();
  }
}

function separator(gap: string | null, isList: boolean): string {
  if (gap !== null && SEPARATOR.test(gap) && (!isList || gap.includes(','))) return gap;
  return isList ? ',\n' : '\n';
}

/** The brackets that close what a JSON text leaves open. */
function closersOf(json: string): string {
  const open: string[] = [];
  for (const [bracket] of json.replace(JSON_STRING, '').matchAll(/[[\]{}]/g)) {
    if (bracket === '[' || bracket === '{') open.unshift(bracket === '[' ? ']' : '}');
    else open.shift();
  }
  return open.join('');
}

/** Reads spans in rising order, which is all that a compressed file allows. */
class ForwardReader {
  readonly #chunks: AsyncGenerator<Uint8Array>;
  #unread: Uint8Array = new Uint8Array();
  #position = 0;

  constructor(chunks: AsyncGenerator<Uint8Array>) {
    this.#chunks = chunks;
  }

  /** Gives what is left of the span. */
  async read({ start, end }: Span): Promise<Buffer> {
    const parts: Uint8Array[] = [];
    while (this.#position < end) {
      if (this.#unread.length === 0) {
        const next = await this.#chunks.next();
        if (next.done) break;
        this.#unread = next.value;
      }
      const part = this.#unread.subarray(0, end - this.#position);
      if (this.#position + part.length > start)
        parts.push(part.subarray(Math.max(0, start - this.#position)));
      this.#unread = this.#unread.subarray(part.length);
      this.#position += part.length;
    }
    return Buffer.concat(parts);
  }

  async close(): Promise<void> {
    await this.#chunks.return(undefined);
  }
}
