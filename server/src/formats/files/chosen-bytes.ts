import type { Span } from '../../core/text/span';
import { ByteQueue } from '../cutting/byte-queue';
import type { ReadOptions, SourceRecord } from '../record';
import type { Encoding } from './encoding';
import { cutFile, encodingOf, fileChunks, type Packaging } from './file-bytes';

/** More than this between two records is no separator, but rows that the reader passed over. */
const LONGEST_GAP = 4096;
const SEPARATOR = /^[\s,]*$/;
const LINE_PADDING = /^[ \t]+(?=[\r\n])/;
const JSON_STRING = /"(?:[^"\\]|\\.)*"/g;
const BYTE_ORDER_MARK = /^\uFEFF?/;

/** A file's content with only some of its records. A header, or the JSON around a list, stays. */
export async function* chosenBytes(
  path: string,
  packaging: Packaging,
  choose: (record: SourceRecord) => boolean,
  options: ReadOptions,
): AsyncGenerator<Uint8Array> {
  const encoding = await encodingOf(path, packaging);
  for await (const piece of chosenPieces(path, packaging, encoding, choose, options))
    yield typeof piece === 'string' ? encoding.encode(piece) : piece;
}

/** Bytes are the file's own, and strings are what joins them. */
async function* chosenPieces(
  path: string,
  packaging: Packaging,
  encoding: Encoding,
  choose: (record: SourceRecord) => boolean,
  options: ReadOptions,
): AsyncGenerator<Uint8Array | string> {
  const chunks = fileChunks(path, packaging);
  const read = forwardReader(chunks);
  let frame: { isDocument: boolean; closers: string } | undefined;
  let previousEnd = 0;
  let lastWritten: number | undefined;
  /** The list that the output is in, and the one that the input is in. */
  let written: readonly string[] | undefined;
  let reached: readonly string[] | undefined;
  const followInput = (): string => {
    const move = written && reached ? moveBetween(written, reached) : '';
    if (frame && move) frame.closers = `]${'}'.repeat(reached?.length ?? 0)}`;
    written = reached;
    return move;
  };
  try {
    for await (const { record, bytes, list } of cutFile(path, packaging, options)) {
      const isFirst = record.index === 0;
      const isChosen = choose(record);
      const isRead = isFirst || (isChosen && bytes.start - previousEnd <= LONGEST_GAP);
      const before = isRead ? await read({ start: previousEnd, end: bytes.start }) : null;
      const gap = before && encoding.decode(before);
      previousEnd = bytes.end;
      reached = list ?? reached;
      written ??= reached;
      const isText = record.kind === 'text';
      frame ??= { isDocument: isText, closers: record.table || isText ? '' : closersOf(gap ?? '') };
      // In a document, the text above a trace is its title.
      if (isFirst && before)
        yield frame.isDocument && !isChosen ? (BYTE_ORDER_MARK.exec(gap ?? '')?.[0] ?? '') : before;
      if (!isChosen) continue;
      const hasWritten = lastWritten !== undefined;
      const unpadded = lastWritten === record.index - 1 ? gap : gap && gap.replace(LINE_PADDING, '');
      const move = followInput();
      if (move) yield move;
      else if (frame.isDocument && !isFirst) yield hasWritten ? (gap ?? '\n\n') : (gap?.trimStart() ?? '');
      else if (hasWritten) yield separator(unpadded, frame.closers !== '');
      yield await read(bytes);
      lastWritten = record.index;
    }
    yield followInput();
    const tail = await read({ start: previousEnd, end: previousEnd + LONGEST_GAP });
    if (!frame?.closers) yield /^[ \t\r\n]*/.exec(encoding.decode(tail))?.[0] ?? '';
    else if (!encoding.decode(tail).trimStart().startsWith(']')) yield `\n${frame.closers}\n`;
    else yield Buffer.concat([tail, await read({ start: 0, end: Infinity })]);
  } finally {
    await chunks.return(undefined);
  }
}

function separator(gap: string | null, isList: boolean): string {
  if (gap !== null && SEPARATOR.test(gap) && (!isList || gap.includes(','))) return gap;
  return isList ? ',\n' : '\n';
}

/** The JSON that leaves one list and enters another, given the keys that lead to each. */
function moveBetween(from: readonly string[], to: readonly string[]): string {
  const shared = from.findIndex((key, index) => key !== to[index]);
  if (shared < 0) return '';
  const keys = to.slice(shared).map((key) => `${JSON.stringify(key)}: `);
  return `]${'}'.repeat(from.length - shared - 1)},\n${keys.join('{')}[`;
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

/** Reads spans in rising order, which is all that a compressed file allows. It gives what is left of each. */
function forwardReader(chunks: AsyncGenerator<Uint8Array>): (span: Span) => Promise<Buffer> {
  const queue = new ByteQueue();
  return async ({ start, end }) => {
    for (;;) {
      queue.takeUntil(start);
      const next = queue.received < end ? await chunks.next() : null;
      if (!next || next.done) return queue.takeUntil(end).bytes;
      queue.push(next.value);
    }
  };
}
