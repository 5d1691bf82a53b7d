import { plainPassage } from '../../core/text/passage';
import { isStream } from '../chat/stream-events';
import { holdsTrace, roleOfName } from '../home-made/field-names';
import type { ReadOptions, Table } from '../record';
import { JSON_FORMATS } from '../registry';
import { parseJsonLoosely } from '../tree/parse-json';
import { at, fieldsOf, type MaybeValue } from '../tree/value';
import { findHeader } from './header';
import { JsonScanner } from './json-scanner';
import { RowScanner } from './row-scanner';
import { wholeFileScanner, type Scanner } from './scanner';

/** How a file is divided into records. */
export interface Layout {
  readonly kind: 'json' | 'row' | 'stream' | 'text';
  readonly scanner: Scanner;
  readonly table?: Table;
  /** Records with the same identity repeat each other, and only the first is kept. */
  readonly identity?: ((text: string) => string | undefined) | undefined;
}

/** How much of a file decides its layout. */
export const HEAD_BYTES = 256 * 1024;

/** The content decides. The name only settles what content cannot, such as a broken first line. */
export function layoutOf(head: string, name: string, options: ReadOptions): Layout {
  const whole = { scanner: wholeFileScanner() };
  if (head.includes('\0')) return { kind: 'text', ...whole };
  if (isStream(head)) return { kind: 'stream', ...whole };
  if (JSON_OPENING.test(head) || (JSON_NAME.test(name) && LINE_OF_JSON.test(head))) {
    return jsonLayout(head, LINES_NAME.test(name), options);
  }
  const header = findHeader(head, TABLE_NAME.test(name), options.map);
  if (!header) return { kind: 'text', ...whole };
  return { kind: 'row', scanner: new RowScanner(header.table.delimiter, header.rows), table: header.table };
}

const JSON_OPENING = /^\s*(?:\{\s*["}]|\[\s*(?:[[\]]\s*)?(?:\{\s*["}]|$))/;
const LINE_OF_JSON = /^[ \t]*[{[]/m;
const JSON_NAME = /\.(?:jsonl?|ndjson)(?:\.gz)?$/i;
const LINES_NAME = /\.(?:jsonl|ndjson)(?:\.gz)?$/i;
const TABLE_NAME = /\.[ct]sv(?:\.gz)?$/i;

function jsonLayout(head: string, byLine: boolean, options: ReadOptions): Layout {
  const { root } = parseJsonLoosely(plainPassage(head));
  const format = JSON_FORMATS.find((each) => each.listPath?.(root) ?? each.repeats?.appliesTo(root));
  const followed = root !== undefined && head.slice(root.span.end).trim() !== '';
  const listPath =
    format?.listPath?.(root) ?? (followed && root.type === 'object' ? null : ownListPath(root, options));
  return {
    kind: 'json',
    scanner: new JsonScanner(listPath, byLine && listPath === null),
    identity: format?.repeats?.identity,
  };
}

function ownListPath(root: MaybeValue, { map }: ReadOptions): string[] | null {
  if (root?.type === 'list') return isMessage(at(root, 0)) ? null : [];
  const mapped = Object.values(map ?? {}).map((path) => path.split(/[.[]/)[0] ?? path);
  const isRecord = (value: MaybeValue): boolean =>
    holdsTrace(value) || (mapped.length > 0 && mapped.every((key) => at(value, key)));
  const search = (value: MaybeValue, depth: number): string[] | null => {
    const fields = fieldsOf(value);
    if (
      fields.some(
        ([key, field]) => roleOfName(key) === 'problem' && field.type === 'string' && key !== 'task',
      )
    ) {
      if (!fields.some(([, field]) => statesOwnProblem(at(field, 0)))) return null;
    }
    for (const [key, field] of fields) {
      const deeper = depth > 1 && field.type === 'object' ? search(field, depth - 1) : null;
      if (deeper || (field.type === 'list' && isRecord(at(field, 0)))) return [key, ...(deeper ?? [])];
    }
    return null;
  };
  return isRecord(root) ? null : search(root, 2);
}

function statesOwnProblem(value: MaybeValue): boolean {
  return fieldsOf(value).some(([key]) => roleOfName(key) === 'problem');
}

function isMessage(value: MaybeValue): boolean {
  const keys = fieldsOf(value).map(([key]) => key);
  if (holdsTrace(value)) return false;
  return (
    keys.includes('role') || (keys.includes('from') && keys.includes('value')) || keys.join() === 'content'
  );
}
