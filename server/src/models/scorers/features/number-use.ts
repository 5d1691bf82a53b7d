import type { NumberedTrace } from './numbers';
import type { Row, Table } from './table';

interface History {
  /** The stems of the words that have stood beside it. */
  readonly words: Set<string>;
  readonly isGiven: boolean;
  /** The last step in which it was an operand, and the last in which it was written. */
  operandAt: number | null;
  writtenAt: number;
}

/** How a step uses the numbers that it takes over. A wrong set-up often renames one, or counts it twice. */
export function addNumberUse(table: Table, { problem, steps }: NumberedTrace): void {
  const histories = new Map<number, History>();
  const useIn = ({ numbers }: NumberedTrace['problem'], step: number): Row => {
    const row = { renamed: 0, sameName: 0, givenAgain: 0, resultAgain: 0, farthestBack: 0 };
    for (const { value, isInDigits, isComputedWith, stems: words } of numbers) {
      if (!isInDigits || value === 1 || value === 0) continue;
      const history = histories.get(value) ?? {
        words: new Set(),
        isGiven: step < 0,
        operandAt: null,
        writtenAt: step,
      };
      if (history.writtenAt < step) {
        if (words.length > 0 && history.words.size > 0)
          row[words.some((word) => history.words.has(word)) ? 'sameName' : 'renamed']++;
        if (!history.isGiven) row.farthestBack = Math.max(row.farthestBack, step - history.writtenAt);
      }
      if (isComputedWith && step >= 0) {
        if (history.operandAt !== null && history.operandAt < step)
          row[history.isGiven ? 'givenAgain' : 'resultAgain']++;
        history.operandAt = step;
      }
      for (const word of words) history.words.add(word);
      history.writtenAt = step;
      histories.set(value, history);
    }
    return row;
  };
  useIn(problem, -1);
  table.addRows('use', steps, useIn);
}
