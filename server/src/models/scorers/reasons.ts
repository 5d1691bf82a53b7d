import type { Clue } from './features/feature-set';
import { ownViewsOf } from './features/views';

export interface WeighedClue extends Clue {
  /** What its step would score without it. */
  readonly scoreWithout: number;
}

/** A clue that moves a score by less is not worth a line in the hover. */
const MIN_MOVE = 0.01;
const MAX_REASONS = 3;

/** For each clue that the model can see, its step's row of features as it would be without the clue. */
export function mutedRows(
  rows: Float32Array,
  positions: ReadonlyMap<string, number>,
  allClues: readonly Clue[],
): { readonly clues: readonly Clue[]; readonly rows: Float32Array } {
  const width = positions.size;
  const positionsOf = (clue: Clue): number[] => {
    const found: number[] = [];
    for (const column of clue.columns)
      for (const name of ownViewsOf(column)) if (positions.has(name)) found.push(positions.get(name) ?? 0);
    return found;
  };
  const clues = allClues.filter((clue) => positionsOf(clue).length > 0);
  const muted = new Float32Array(clues.length * width);
  clues.forEach((clue, at) => {
    muted.set(rows.subarray(clue.step * width, (clue.step + 1) * width), at * width);
    for (const position of positionsOf(clue)) muted[at * width + position] = 0;
  });
  return { clues, rows: muted };
}

/** For each step, the clues that moved its score most, with the move in points of 100. A low score lists only what lowered it. */
export function reasonsFrom(scores: readonly number[], clues: readonly WeighedClue[]): string[][] {
  const reasons = scores.map((): string[] => []);
  const moves = clues.map((clue) => ({ clue, move: (scores[clue.step] ?? NaN) - clue.scoreWithout }));
  for (const { clue, move } of moves.sort((a, b) => Math.abs(b.move) - Math.abs(a.move))) {
    const own = reasons[clue.step];
    const explainsScore = move < 0 || (scores[clue.step] ?? NaN) >= 0.5;
    if (!own || own.length === MAX_REASONS || Math.abs(move) < MIN_MOVE || !explainsScore) continue;
    own.push(
      `${clue.sentence} This ${move < 0 ? 'lowers' : 'raises'} the score by ${Math.round(Math.abs(move) * 100)}.`,
    );
  }
  return reasons;
}
