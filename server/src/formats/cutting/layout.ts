import { plainPassage } from '../../core/text/passage';
import { isStream } from '../apis/stream';
import { hasRole } from '../chat/roles';
import { holdsTrace, roleOfName } from '../fields/names';
import type { ReadOptions, Table } from '../record';
import { JSON_FORMATS, SEQUENCE_FORMATS, type JsonFormat } from '../registry';
import { parseJsonLoosely } from '../tree/parse-json';
import type { Field, Value } from '../tree/value';
import { findHeader } from './header';
import { JsonScanner } from './json-scanner';
import { RowScanner } from './row-scanner';
import { RunScanner } from './run-scanner';
import { wholeFileScanner, type Scanner } from './scanner';
import { piecesOf } from './sequence';

/** How a file is divided into records. */
export interface Layout {
  readonly kind: 'json' | 'sequence' | 'row' | 'stream' | 'text';
  readonly scanner: Scanner;
  readonly table?: Table;
  /** What is wrong with the file as a whole. It is reported after the records. */
  readonly fault?: string;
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
  return { kind: 'row', scanner: new RowScanner(header.table.delimiter, header.rows), table: header.table };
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
  const listPath =
    format?.listPath?.(root) ?? (isFollowed || format?.isRecord ? null : ownListPath(root, options));
  const scanner = new JsonScanner(listPath, byLine && listPath === null);
  const [identity, fault] = [format?.identity?.(root), format?.fault?.(root)];
  return { kind: 'json', scanner, identity, fault, requests: format?.requests };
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
  const scanner = new JsonScanner(isList ? [] : null, byLine && !isList);
  return format && { kind: 'sequence', scanner: new RunScanner(scanner, format.membership) };
}

function ownListPath(root: Value, { map }: ReadOptions): string[] | null {
  if (root.type === 'list') return isMessage(root.at(0)) ? null : [];
  const mapped = Object.values(map ?? {}).map((path) => path.split(/[.[]/)[0] ?? path);
  const isRecord = (value: Value): boolean =>
    holdsTrace(value) || (mapped.length > 0 && mapped.every((key) => value.has(key)));
  const search = ({ fields }: Value, depth: number): string[] | null => {
    const asks = fields.some(
      (field) => isProblem(field) && field.value.type === 'string' && field.path !== 'task',
    );
    if (asks && !fields.some(({ value }) => value.at(0).fields.some(isProblem))) return null;
    for (const { path, value } of fields) {
      const deeper = depth > 1 ? search(value, depth - 1) : null;
      if (deeper || (value.type === 'list' && isRecord(value.at(0)))) return [path, ...(deeper ?? [])];
    }
    return null;
  };
  return isRecord(root) ? null : search(root, 2);
}

function isProblem({ path }: Field): boolean {
  return roleOfName(path) === 'problem';
}

function isMessage(value: Value): boolean {
  const keys = value.fields.map(({ path }) => path);
  const isShareGpt = keys.includes('from') && keys.includes('value');
  if (!keys.includes('role') && !keys.includes('from') && hasRole(value)) return true;
  return !holdsTrace(value) && (keys.includes('role') || isShareGpt || keys.join() === 'content');
}
