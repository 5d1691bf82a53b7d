import { roleOfName } from '../fields/names';
import type { Table } from '../record';

/** A row that is no record: it is empty, repeats the header, gives the columns' units or totals them. */
export function isFurniture(row: readonly string[], { columns }: Table, isFirst: boolean): boolean {
  const cells = row.map((cell) => cell.replaceAll('"', '').trim());
  const [label, ...others] = cells.filter((cell) => cell !== '');
  if (label === undefined || (label === '```' && others.length === 0)) return true;
  if (columns.length > 1 && columns.every((name, index) => name === cells[index])) return true;
  if (TOTAL.test(label)) return others.every((cell) => FIGURE.test(cell));
  return isFirst && cells.every((cell, index) => isUnit(cell, columns[index] ?? ''));
}

const OWN_ROLES = new Set<unknown>(['id', 'problem', 'response', 'thinking', 'steps']);
const TOTAL =
  /^(?:(?:\S+ )?(?:sub-?)?totals?|sum|average|mean|overall|summe|gesamt(?:ergebnis)?|totale|totaal|итого|合计|总计|合計|합계):?$/i;
const FIGURE = /^[-−\d\s.,%()$€£E+]+$/;
const NO_UNIT = /^(?:-*|–|[([]\p{L}[\p{L} /]{1,20}[)\]]|text|string|str|units?)$/iu;
const UNIT = /^[^\d\s]{1,12}$/;

/** A short problem, answer or id looks like a unit too, so those columns must say that they have none. */
function isUnit(cell: string, column: string): boolean {
  return NO_UNIT.test(cell) || (UNIT.test(cell) && !OWN_ROLES.has(roleOfName(column)));
}
