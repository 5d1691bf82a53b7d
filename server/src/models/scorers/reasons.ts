import type { Clue } from './features/table';

/** A clue that moves a score by less is not worth a line in the hover. */
const MIN_MOVE = 0.01;
const MAX_REASONS = 3;

/** The clues that moved a step's score most, given its score without each. A low score lists only what lowered it. */
export function reasonsFor(score: number, clues: readonly Clue[], without: readonly number[]): string[] {
  return clues
    .map(({ sentence }, at) => ({ sentence, move: score - (without[at] ?? NaN) }))
    .filter(({ move }) => Math.abs(move) >= MIN_MOVE && (move < 0 || score >= 0.5))
    .sort((a, b) => Math.abs(b.move) - Math.abs(a.move))
    .slice(0, MAX_REASONS)
    .map(({ sentence, move }) => `${sentence} ${moveText(move)}`);
}

export function moveText(move: number): string {
  return `This ${move < 0 ? 'lowers' : 'raises'} the score by ${Math.round(Math.abs(move) * 100)}.`;
}
