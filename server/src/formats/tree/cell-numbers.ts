import type { Table } from '../record';

type NumberStyle = Pick<Table, 'decimalComma' | 'numeric'>;

/** How a table writes its numbers, by its first rows. One cell cannot tell: `1.800` and `(3)` have two meanings. */
export function numberStyleOf(
  rows: readonly (readonly string[])[],
  { delimiter, columns }: Table,
): NumberStyle {
  const filled = columns.map((_, index) =>
    rows.map((row) => row[index]?.trim() ?? '').filter((cell) => !MISSING.test(cell) && !ERROR.test(cell)),
  );
  const numeric = filled.map((cells) => {
    const digits = cells.map((cell) => SIGNED.exec(cell)?.groups?.digits ?? '');
    const isNumber = (each: string): boolean => WITH_POINT.test(each) || WITH_COMMA.test(each);
    // Where all are in brackets, they are options or points.
    return digits.every(isNumber) && cells.some((cell) => !cell.includes('('));
  });
  const digits = filled.flatMap((cells, index) =>
    // Elsewhere `1,2` is as likely to be two roots.
    numeric[index] === true || delimiter === ';'
      ? cells.flatMap((cell) => SIGNED.exec(cell)?.groups?.digits ?? [])
      : [],
  );
  const needs = (own: RegExp, other: RegExp): boolean =>
    digits.some((each) => own.test(each) && !other.test(each));
  const decimalComma = delimiter !== ',' && needs(WITH_COMMA, WITH_POINT) && !needs(WITH_POINT, WITH_COMMA);
  return { decimalComma, numeric };
}

/** A spreadsheet's number as a program writes it, and nothing for a missing one. Any other text is left as it is. */
export function plainNumber(cell: string, { decimalComma, numeric }: NumberStyle, column: number): string {
  if (cell.length > LONGEST_NUMBER) return cell;
  const text = cell.trim();
  const isNumeric = numeric?.[column] === true;
  if (ERROR.test(text) || (isNumeric && MISSING.test(text))) return '';
  const { open, before = '', digits = '', after = '', close } = SIGNED.exec(text)?.groups ?? {};
  if (!(decimalComma ? WITH_COMMA : WITH_POINT).test(digits)) return cell;
  const plain = decimalComma ? digits.replace(/[.\s']/g, '').replace(',', '.') : digits;
  if (open === undefined && close === undefined) return plain === digits ? cell : before + plain + after;
  // Accountants write a loss as `(1,234.50)` or `1,234.50-`.
  const isLoss = (open === undefined ? close === '-' : close === ')') && !/[-−+]/.test(before);
  return isLoss && (isNumeric || (!decimalComma && plain.includes('.')))
    ? `-${before}${plain}${after}`
    : cell;
}

const LONGEST_NUMBER = 40;
const SIGNED =
  /^(?:[$€£¥]\s*(?=\())?(?<open>\()?(?<before>[-−+]?[$€£¥]?\s?)(?<digits>\d(?:[\d.,'\s]{0,30}\d)?)(?<after>(?:[eE][-+]?\d+)?\s?[%€]?)(?<close>[)-])?$/;
const WITH_POINT = /^(?:\d+|[1-9]\d{0,2}(?:[,'\s]\d{3})+)(?:\.\d+)?$/;
const WITH_COMMA = /^(?:\d+|[1-9]\d{0,2}(?:[.'\s]\d{3})+)(?:,\d+)?$/;
const MISSING = /^(?:|-+|–|n\/?a|nan|null|<NA>|\\N)$/i;
const ERROR = /^#(?:N\/A|DIV\/0!|VALUE!|REF!|NAME\?|NUM!|NULL!|ERROR!|#{3,})$/;
