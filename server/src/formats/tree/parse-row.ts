import { CsvError, parse, type Options } from 'csv-parse/sync';
import { decodePassage, lockPassage, slicePassage, sourceSpan, type Passage } from '../../core/text/passage';
import { Unreadable, type Table } from '../record';
import { tryJson, unescape } from './parse-json';
import { ABSENT, Value } from './value';

export const CSV_DIALECT: Options = {
  record_delimiter: ['\r\n', '\n', '\r'],
  ltrim: true,
  relax_quotes: true,
  relax_column_count: true,
};

/** A row as an object keyed by its columns. A cell that holds a list, as JSON or Python writes it, becomes that list. */
export function parseRow(row: Passage, { delimiter, columns }: Table): Value {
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
    const value = cell.text === '' ? new Value('empty', cell.span) : listIn(cell.passage).or(cell);
    fields.set(fields.has(column) ? `${column} ${index + 1}` : column, value);
    start = cell.span.end + delimiter.length;
  });
  return new Value('object', sourceSpan(row), { fields });
}

const JSON_LIST = /^\[\s*["{]/;
const INDENT = /[^\S\r\n]/;
const PYTHON_ITEM = /(^\[|, )(?:'[^'\\]*(?:\\.[^'\\]*)*'|"[^"\\]*(?:\\.[^"\\]*)*")/gy;
const PYTHON_ESCAPE = /\\(?:x[\da-f]{2}|u[\da-f]{4}|[nrt'"\\])/g;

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

function stringValue(passage: Passage, span = sourceSpan(passage)): Value {
  return new Value('string', span, { text: passage.text, passage: () => passage });
}

function listIn(cell: Passage | undefined): Value {
  if (!cell?.text.startsWith('[')) return ABSENT;
  return (JSON_LIST.test(cell.text) ? tryJson(cell) : ABSENT).or(pythonList(cell));
}

/** A list of strings as Python prints it, which is how pandas writes one into a cell. */
function pythonList(cell: Passage): Value {
  const locked = lockPassage(cell, 'This text is in a Python list inside a cell.');
  let end = 0;
  const items = Array.from(cell.text.matchAll(PYTHON_ITEM), ({ 0: match, 1: lead = '', index }) => {
    end = index + match.length;
    const content = slicePassage(locked, { start: index + lead.length + 1, end: end - 1 });
    return stringValue(decodePassage(content, PYTHON_ESCAPE, unescape));
  });
  return cell.text.slice(end) === ']' ? new Value('list', sourceSpan(cell), { items }) : ABSENT;
}
