import stringWidth from 'string-width';
import type { Sample } from '../../../protocol/runs';
import { clipEnd, inert } from '../terminal/text';
import { MARGIN, WIDTH } from './pretty';

export const PAGE_WIDTH = MARGIN.length + WIDTH;
export const ID_WIDTH = 40;
/** Without --all. */
export const MOST_LISTED = 20;
const ANSWER_WIDTH = 24;
/** An agent's run is graded by what it did. */
const WITHOUT_ANSWER: Partial<Record<Sample['outcome'], string>> = {
  correct: 'passed',
  incorrect: 'failed',
  'cut-off': 'cut off',
};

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

export function answerCell({ answer, outcome }: Pick<Sample, 'answer' | 'outcome'>): string {
  return answer === null ? (WITHOUT_ANSWER[outcome] ?? 'no answer') : cell(answer, ANSWER_WIDTH);
}

export function expectedCell({ reference }: Pick<Sample, 'reference'>): string | null {
  return reference === null ? null : `expected ${cell(reference, ANSWER_WIDTH)}`;
}
