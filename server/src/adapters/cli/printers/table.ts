import stringWidth from 'string-width';
import { clipEnd, inert } from '../terminal-text';
import { MARGIN, WIDTH } from './pretty';

export const PAGE_WIDTH = MARGIN.length + WIDTH;

/** Lines up cells, which may be coloured. `alignments` has an `l` or an `r` for each column. */
export function table(rows: readonly (readonly string[])[], alignments: string): string[] {
  const widths = Array.from(alignments, (_, column) =>
    rows.reduce((widest, row) => Math.max(widest, stringWidth(row[column] ?? '')), 0),
  );
  return rows.map((row) =>
    row
      .map((cell, column) => padded(cell, widths[column] ?? 0, alignments[column] === 'r'))
      .join('  ')
      .trimEnd(),
  );
}

export function padded(cell: string, width: number, isRightAligned = false): string {
  const padding = ' '.repeat(Math.max(0, width - stringWidth(cell)));
  return isRightAligned ? padding + cell : cell + padding;
}

/** Users' text as one harmless line of at most so many columns. */
export function cell(text: string, columns: number): string {
  return inert(clipEnd(text.replace(/\s+/g, ' ').trim(), columns));
}
