import { CsvError, parse, type Options } from 'csv-parse/sync';
import { decodePassage, lockPassage, plainPassage, type Passage } from '../../core/text/passage';
import type { Table } from '../record';
import { Unreadable } from '../unreadable';
import { parseJsonLoosely } from './parse-json';
import { pythonList } from './python-list';
import type { Value } from './value';

export function csvDialect(delimiter: string): Options {
  return {
    delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    ltrim: true,
    relax_quotes: true,
    relax_column_count: true,
  };
}

/** A row as an object keyed by its columns. A cell that holds a list, as JSON or Python writes it, becomes that list. */
export function parseRow(row: string, { delimiter, columns }: Table): Value {
  const cells = cellsOf(row, delimiter);
  if (cells.length < columns.length || cells.slice(columns.length).some((cell) => cell.trim() !== '')) {
    const cause =
      cells.length < columns.length ? 'It may be cut short' : `A cell with "${delimiter}" needs quotes`;
    throw new Unreadable(
      `The header has ${columns.length} columns, but this row has ${cells.length}. ${cause}.`,
    );
  }
  const fields = new Map<string, Value>();
  let start = 0;
  columns.forEach((column, index) => {
    const text = cells[index] ?? '';
    while (row[start] !== delimiter && INDENT.test(row.charAt(start))) start++;
    const { passage, length } = cellAt(row, start, text);
    const span = { start, end: start + length };
    const nested = JSON_LIST.test(text) ? parseJsonLoosely(passage) : undefined;
    const cell: Value =
      text === '' ? { type: 'empty', span } : { type: 'string', text, span, passage: () => passage };
    fields.set(
      fields.has(column) ? `${column} ${index + 1}` : column,
      (nested?.valid ? nested.root : pythonList(passage)) ?? cell,
    );
    start += length + delimiter.length;
  });
  return { type: 'object', fields, span: { start: 0, end: row.length } };
}

const JSON_LIST = /^\[\s*["{]/;
const INDENT = /[^\S\r\n]/;
const DOUBLED_QUOTE = /""/g;

function cellsOf(row: string, delimiter: string): string[] {
  try {
    return parse(row, csvDialect(delimiter))[0] ?? [];
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw new Unreadable('This row is cut short: a quoted cell does not close.');
  }
}

function cellAt(row: string, start: number, text: string): { passage: Passage; length: number } {
  const doubled = text.replaceAll('"', '""');
  if (row.startsWith(`"${doubled}"`, start)) {
    const passage = decodePassage(plainPassage(doubled, start + 1), DOUBLED_QUOTE, () => '"');
    return { passage: { ...passage, escaping: 'csv' }, length: doubled.length + 2 };
  }
  const bareValue = { start, end: start + text.length };
  const passage: Passage = { ...plainPassage(text, start), escaping: 'bare-csv', bareValue };
  const asWritten = row.startsWith(text, start);
  return {
    passage: asWritten ? passage : lockPassage(passage, 'The quotes in this row do not pair up.'),
    length: text.length,
  };
}
