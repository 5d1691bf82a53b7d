import { CsvError, parse, type Options } from 'csv-parse/sync';
import {
  decodePassage,
  impliedPassage,
  lockPassage,
  slicePassage,
  sourceSpan,
  type Passage,
} from '../../core/text/passage';
import { Unreadable, type Table } from '../record';
import { plainNumber } from './cell-numbers';
import { tryLiteral } from './parse-python';
import { stringValue, Value } from './value';

export const CSV_DIALECT: Options = {
  record_delimiter: ['\r\n', '\n', '\r'],
  ltrim: true,
  relax_quotes: true,
  relax_column_count: true,
};

/** A row as an object keyed by its columns. */
export function parseRow(row: Passage, table: Table): Value {
  const { delimiter, columns } = table;
  const cells = cellsOf(row.text, delimiter);
  const isShort = cells.length < columns.length;
  if (isShort || cells.slice(columns.length).some((cell) => cell.trim() !== '')) {
    const cause = isShort ? 'It may be cut short' : `A cell with "${delimiter}" needs quotes`;
    throw new Unreadable(
      `The header has ${columns.length} columns, but this row has ${cells.length}. ${cause}.`,
    );
  }
  const fields = new Map<string, Value>();
  let start = 0;
  columns.forEach((column, index) => {
    while (row.text[start] !== delimiter && INDENT.test(row.text.charAt(start))) start++;
    const cell = cellAt(row, start, cells[index] ?? '');
    const value = meaningOf(cell, table, index);
    fields.set(fields.has(column) ? `${column} ${index + 1}` : column, value);
    start = cell.span.end + delimiter.length;
  });
  return new Value('object', sourceSpan(row), { fields });
}

const INDENT = /[^\S\r\n]/;
const MESSAGE_KEYS = ['role', 'content', 'choices', 'candidates', 'messages'];

function cellsOf(row: string, delimiter: string): string[] {
  try {
    return parse(row, { ...CSV_DIALECT, delimiter })[0] ?? [];
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw new Unreadable('This row is cut short: a quoted cell does not close.');
  }
}

function cellAt(row: Passage, start: number, text: string): Value {
  const quoted = `"${text.replaceAll('"', '""')}"`;
  if (row.text.startsWith(quoted, start)) {
    const end = start + quoted.length;
    const content = decodePassage(slicePassage(row, { start: start + 1, end: end - 1 }), /""/g, () => '"');
    return stringValue({ ...content, escaping: 'csv' }, { start, end });
  }
  const bareValue = { start, end: start + text.length };
  const bare: Passage = { ...slicePassage(row, bareValue), text, escaping: 'bare-csv', bareValue };
  const asWritten = row.text.startsWith(text, start);
  return stringValue(asWritten ? bare : lockPassage(bare, 'The quotes in this row do not pair up.'));
}

function meaningOf(cell: Value, table: Table, column: number): Value {
  const { text = '', passage, span } = cell;
  const plain = plainNumber(text, table, column);
  if (plain === '' || !passage) return new Value('empty', span);
  if (plain !== text) return stringValue(impliedPassage(plain, span), span);
  const literal = tryLiteral(passage);
  if (!literal.exists) return cell;
  // `[2, 5]` may be an interval and a dict a program's output, so those keep their text beside their parts.
  const holdsText = literal.items.some(({ type }) => type === 'string' || type === 'object');
  return holdsText || literal.firstOf(...MESSAGE_KEYS).exists ? literal : cell.withChildrenOf(literal);
}
