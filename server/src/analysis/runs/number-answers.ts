import { compareAnswers } from '../../core/maths/answers/compare';
import { readOptions } from '../../core/maths/answers/options';
import { groupBy } from '../../core/text/group-by';
import { compareText } from './run-trace';

/** Past the commonest this many, answers agree only if they are written alike. Each comparison evaluates maths. */
const MOST_COMPARED = 64;

/**
 * Gives the answers that say the same a shared number. Agreement is not transitive (50 and 0.5 are both 50%), so
 * each wording is held against the commonest of each kind, in an order that the file's does not affect.
 */
export function numberAnswers(answers: readonly string[], problem: string | null): Map<string, number> {
  const wordings = [...groupBy(answers, (answer) => answer)].sort(
    ([a, usesOfA], [b, usesOfB]) => usesOfB.length - usesOfA.length || compareText(a, b),
  );
  const options = wordings.length > 1 ? readOptions(problem ?? '') : [];
  const setting = { problem: problem ?? '' };
  const agree = (a: string, b: string): boolean =>
    compareAnswers(a, b, options, setting) === 'same' || compareAnswers(b, a, options, setting) === 'same';
  const leaders: string[] = [];
  const numbers = new Map<string, number>();
  for (const [wording] of wordings) {
    const known = leaders.slice(0, MOST_COMPARED).findIndex((leader) => agree(wording, leader));
    numbers.set(wording, known < 0 ? leaders.push(wording) - 1 : known);
  }
  return numbers;
}
