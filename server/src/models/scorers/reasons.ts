import { sum } from '../../core/statistics/statistics';
import { groupBy } from '../../core/text/group-by';

/** A clue that moves a score by less is not worth a line in the hover. */
const MIN_MOVE = 0.01;
const MAX_REASONS = 3;

/** A clue, and how much higher a step scores than it would without it. */
interface Move {
  readonly sentence: string;
  readonly move: number;
}

/** The clues that moved a step's score most, each once. A low score lists only what lowered it. */
export function reasonsFor(score: number, moves: readonly Move[]): string[] {
  return [...groupBy(moves, ({ sentence }) => sentence)]
    .map(([sentence, same]) => ({ sentence, move: sum(same.map(({ move }) => move)) }))
    .filter(({ move }) => Math.abs(move) >= MIN_MOVE && (move < 0 || score >= 0.5))
    .sort((a, b) => Math.abs(b.move) - Math.abs(a.move))
    .slice(0, MAX_REASONS)
    .map(({ sentence, move }) => `${sentence} ${moveText(move)}`);
}

export function moveText(move: number): string {
  return `This ${move < 0 ? 'lowers' : 'raises'} the score by ${Math.round(Math.abs(move) * 100)}.`;
}
