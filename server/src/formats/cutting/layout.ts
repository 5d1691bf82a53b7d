import { plainPassage } from '../../core/text/passage';
import { isStream } from '../apis/stream';
import type { ReadOptions, Table } from '../record';
import { JSON_FORMATS, SEQUENCE_FORMATS, type JsonFormat } from '../registry';
import { parseJsonLoosely } from '../tree/parse-json';
import type { Value } from '../tree/value';
import { isFurniture } from './furniture';
import { findHeader } from './header';
import { JsonScanner } from './json-scanner';
import { isSamePath, strayTest } from './own-lists';
import { RowScanner } from './row-scanner';
import { RunScanner } from './run-scanner';
import { lineScanner, wholeFileScanner, type Cut, type Scanner } from './scanner';
import { piecesOf, wholeLinesOf } from './sequence';

/** How a file is divided into records. */
export interface Layout {
  readonly kind: 'json' | 'sequence' | 'row' | 'stream' | 'text';
  readonly scanner: Scanner;
  readonly table?: Table;
  /** What is wrong with the file as a whole. It is reported after the records. */
  readonly fault?: string;
  /** Whether something that stands among the records is none. `isFirst` if no record has come before it. */
  readonly skips?: (text: string, cut: Cut, isFirst: boolean) => boolean;
  /** Records with the same identity repeat each other, and only the first is kept. */
  readonly identity?: (text: string) => string | undefined;
  /** Given the text above the first record, finds there what each record was asked. */
  readonly requests?: JsonFormat['requests'];
}

/** How much of a file decides its layout. */
export const HEAD_BYTES = 256 * 1024;

/** The content decides. The name only settles what content cannot, such as a broken first line. */
export function layoutOf(head: string, name: string, options: ReadOptions): Layout {
  const whole = { scanner: wholeFileScanner() };
  if (head.includes('\0')) return { kind: 'text', ...whole };
  if (isStream(head)) return { kind: 'stream', ...whole };
  if (JSON_OPENING.test(head) || (JSON_NAME.test(name) && LINE_OF_JSON.test(head)))
    return jsonLayout(head, LINES_NAME.test(name), options);
  const header = findHeader(head, TABLE_NAME.test(name), options.map);
  if (!header) return { kind: 'text', ...whole };
  const { table, rows } = header;
  const skips: Layout['skips'] = (text, _, isFirst) =>
    isFurniture(text.split(table.delimiter), table, isFirst);
  return { kind: 'row', scanner: new RowScanner(table.delimiter, rows), table, skips };
}

const JSON_OPENING = /^\s*(?:\{\s*["}]|\[\s*(?:[[\]]\s*)?(?:\{\s*["}]|$))/;
const LINE_OF_JSON = /^[ \t]*[{[]/m;
const JSON_NAME = /\.(?:jsonl?|ndjson)(?:\.gz)?$/i;
const LINES_NAME = /\.(?:jsonl|ndjson|parquet)(?:\.gz)?$/i;
const TABLE_NAME = /\.[ct]sv(?:\.gz)?$/i;

function jsonLayout(head: string, byLine: boolean, options: ReadOptions): Layout {
  const root = parseJsonLoosely(head);
  const { response, steps, thinking } = options.map ?? {};
  // A map that names the reasoning makes each record home-made.
  const sequence = (response ?? steps ?? thinking) ? undefined : sequenceLayout(head, root, byLine);
  if (sequence) return sequence;
  const format = JSON_FORMATS.find(
    (each) => each.listPath?.(root) ?? each.identity?.(root) ?? each.isRecord?.(root),
  );
  const isFollowed = root.type === 'object' && head.slice(root.span.end).trim() !== '';
  const known = format?.listPath?.(root);
  const skips = known || isFollowed || format?.isRecord ? undefined : strayTest(root, options);
  const isListed = known ? (path: readonly string[]) => isSamePath(path, known) : skips && (() => true);
  const scanner = new JsonScanner(isListed ?? null, byLine && !isListed);
  const [identity, fault] = [format?.identity?.(root), format?.fault?.(root)];
  return { kind: 'json', scanner, skips, identity, fault, requests: format?.requests };
}

/** A transcript may open with a broken line, or with a few that say nothing of its format. */
const PIECES_TRIED = 4;

function sequenceLayout(head: string, root: Value, byLine: boolean): Layout | undefined {
  const isList = root.type === 'list' && root.at(0).type === 'object';
  const later = isList
    ? root.items
    : piecesOf(plainPassage(head)).slice(1, PIECES_TRIED).map(parseJsonLoosely);
  const first = [...(isList ? [] : [root]), ...later].slice(0, PIECES_TRIED);
  const format = SEQUENCE_FORMATS.find(({ isPiece }) => first.some(isPiece));
  if (!format) return undefined;
  const scanner = wholeLinesOf(head)
    ? lineScanner()
    : new JsonScanner(isList ? (path) => path.length === 0 : null, byLine && !isList);
  return { kind: 'sequence', scanner: new RunScanner(scanner, format.membership) };
}
