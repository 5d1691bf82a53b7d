import { parse } from 'csv-parse/sync';
import type { FieldMap } from '../field-map';
import { roleOfName } from '../fields/names';
import type { Table } from '../record';
import { numberStyleOf } from '../tree/cell-numbers';
import { CSV_DIALECT } from '../tree/parse-row';
import { isFurniture } from './furniture';

export interface Header {
  readonly table: Table;
  /** The header's own row and those above it. */
  readonly rows: number;
}

/** The row and the delimiter that give the most known column names. A title may stand above it. */
export function findHeader(head: string, namedAsTable: boolean, map: FieldMap = {}): Header | null {
  const mapped = new Set(Object.values(map).map((path) => path.toLowerCase()));
  const top = head.slice(0, LONGEST_TOP);
  const delimiters = DELIMITERS.filter((each) => namedAsTable || (each !== '|' && top.includes(each)));
  const to = namedAsTable ? MOST_ROWS : MOST_UNNAMED_ROWS;
  const candidates = delimiters.flatMap((delimiter) =>
    parse(top, { ...CSV_DIALECT, delimiter, to, skip_records_with_error: true }).map((cells, index) => {
      const columns = cells.map((cell) => cell.trim());
      while (columns.at(-1) === '') columns.pop();
      const known = columns.filter((name) => roleOfName(name) ?? mapped.has(name.toLowerCase())).length;
      const named = columns.filter((name) => name !== '' && name.length <= LONGEST_NAME).length;
      return { table: { delimiter, columns }, rows: index + 1, known, named };
    }),
  );
  // Prose can list "input, output" too, so an unnamed table needs its header at the top, written as programs do.
  const fitting = candidates.filter(({ table: { columns }, known }) =>
    namedAsTable
      ? columns.length > 1 || known > 0
      : known >= 2 && columns.every((name) => COLUMN_NAME.test(name)),
  );
  const [best] = fitting.sort((a, b) => b.known - a.known || a.rows - b.rows || b.named - a.named);
  if (!best) return null;
  const { table, rows } = best;
  const options = { ...CSV_DIALECT, delimiter: table.delimiter, skip_records_with_error: true };
  const body = parse(head, { ...options, from: rows + 1, to: rows + MOST_STYLE_ROWS });
  const data = body.filter((cells, index) => !isFurniture(cells, table, index === 0));
  return { rows, table: { ...table, ...numberStyleOf(data, table) } };
}

const DELIMITERS = [',', '\t', ';', '|'];
const MOST_ROWS = 10;
const MOST_STYLE_ROWS = 1000;
const MOST_UNNAMED_ROWS = 3;
const LONGEST_TOP = 16 * 1024;
const LONGEST_NAME = 60;
const COLUMN_NAME = /^(?:[\w.-]+(?: \w+)?)?$/;
