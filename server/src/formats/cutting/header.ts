import { parse } from 'csv-parse/sync';
import type { FieldMap } from '../field-map';
import { roleOfName } from '../home-made/field-names';
import type { Table } from '../record';
import { csvDialect } from '../tree/parse-row';

export interface Header {
  readonly table: Table;
  /** The header's own row and those above it. */
  readonly rows: number;
}

/** The row and the delimiter that give the most known column names. A title may stand above it. */
export function findHeader(head: string, namedAsTable: boolean, map: FieldMap = {}): Header | null {
  const mapped = new Set(Object.values(map).map((path) => path.toLowerCase()));
  const top = head.slice(0, LONGEST_TOP);
  const candidates = DELIMITERS.filter((delimiter) => namedAsTable || delimiter !== '|').flatMap(
    (delimiter) =>
      parse(top, { ...csvDialect(delimiter), to: MOST_ROWS, skip_records_with_error: true }).map(
        (cells, index) => {
          const columns = cells.map((cell) => cell.trim());
          while (columns.at(-1) === '') columns.pop();
          const known = columns.filter((name) => roleOfName(name) ?? mapped.has(name.toLowerCase())).length;
          const named = columns.filter((name) => name !== '' && name.length <= LONGEST_NAME).length;
          return { table: { delimiter, columns }, rows: index + 1, known, named };
        },
      ),
  );
  const ranked = candidates
    .filter(({ table, known }) => table.columns.length > 1 || known > 0)
    .toSorted((a, b) => b.known - a.known || a.rows - b.rows || b.named - a.named);
  const best = namedAsTable ? ranked[0] : ranked.find(isUnmistakable);
  return best ?? null;
}

const DELIMITERS = [',', '\t', ';', '|'];
const MOST_ROWS = 10;
const LONGEST_TOP = 16 * 1024;
const LONGEST_NAME = 60;

/** Prose can list "input, output" too, so an unnamed table needs its header at the top, written as programs do. */
function isUnmistakable({ table, rows, known }: Header & { known: number }): boolean {
  return known >= 2 && rows <= 3 && table.columns.every((name) => COLUMN_NAME.test(name));
}

const COLUMN_NAME = /^(?:[\w.-]+(?: \w+)?)?$/;
