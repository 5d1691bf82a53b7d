import { columnsOf, type FeatureSet, type TokenisedTrace } from './feature-set';
import type { Token } from './tokens';

/** How many tokens on either side of a number say what it stands for. */
const REACH = 4;
const STEM = 4;
const OPERATORS = new Set(['+', '-', '*', '/']);

interface History {
  /** The stems of the words that have stood beside it. */
  readonly words: Set<string>;
  readonly isGiven: boolean;
  /** The last step in which it was an operand, and the last in which it was written. */
  operandAt: number | null;
  writtenAt: number;
}

/** How a step uses the numbers that it takes over. A wrong set-up often renames one, or counts it twice. */
export function numberUseFeatures({ problem, steps }: TokenisedTrace): FeatureSet {
  const histories = new Map<string, History>();
  const useIn = (tokens: readonly Token[], step: number): Record<string, number> => {
    const row = { renamed: 0, sameName: 0, givenAgain: 0, resultAgain: 0, farthestBack: 0 };
    tokens.forEach(({ kind, text }, at) => {
      if (kind !== 'number' || text === '1' || text === '0') return;
      const words = stemsAround(tokens, at);
      const isOperand = [tokens[at - 1], tokens[at + 1]].some((beside) => OPERATORS.has(beside?.text ?? ''));
      const history = histories.get(text) ?? {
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
      if (isOperand && step >= 0) {
        if (history.operandAt !== null && history.operandAt < step)
          row[history.isGiven ? 'givenAgain' : 'resultAgain']++;
        history.operandAt = step;
      }
      for (const word of words) history.words.add(word);
      history.writtenAt = step;
      histories.set(text, history);
    });
    return row;
  };
  useIn(problem, -1);
  return { columns: columnsOf('use', steps.map(useIn)), clues: [] };
}

function stemsAround(tokens: readonly Token[], at: number): string[] {
  const stems: string[] = [];
  for (const { kind, text } of tokens.slice(Math.max(0, at - REACH), at + REACH + 1))
    if (kind === 'word' && text.length >= STEM) stems.push(text.slice(0, STEM));
  return stems;
}
