import { count, ratio } from '../../src/models/scorers/features/table';
import { tokensOf } from '../../src/models/scorers/features/tokens';
import type { Example } from './example';
import type { Row } from './row';

/** How many of a problem's solutions hold each number. */
interface Tally {
  readonly solutions: number;
  readonly holding: ReadonlyMap<string, number>;
}

const MAX_SOLUTIONS = 24;
const RARE = 0.1;
const COMMON = 0.4;

/**
 * Makes a reader of what only training can know about a step: whether its new numbers also occur in right
 * solutions of the same problem. That places the error in a solution of which only the outcome is known.
 */
export function hintReader(graded: readonly Row[]): (example: Example) => number[][] {
  const right = graded.filter((row) => row.final_answer_correct).slice(0, MAX_SOLUTIONS);
  const tally = tallyOf(right);
  return (example) => (right.length === 0 ? [] : hintsOf(example, tally));
}

function tallyOf(rows: readonly Row[]): Tally {
  const holding = new Map<string, number>();
  for (const { steps } of rows) {
    for (const number of new Set(steps.flatMap(numbersIn)))
      holding.set(number, (holding.get(number) ?? 0) + 1);
  }
  return { solutions: rows.length, holding };
}

function hintsOf({ problem, steps }: Example, { solutions, holding }: Tally): number[][] {
  const seen = new Set(numbersIn(problem));
  const supports = steps.map((step) => {
    const fresh = [...new Set(numbersIn(step))].filter((number) => !seen.has(number));
    for (const number of fresh) seen.add(number);
    return fresh.map((number) => (holding.get(number) ?? 0) / solutions);
  });
  const rare = supports.map((shares) => count(shares, (share) => share < RARE));
  const common = supports.map((shares) => count(shares, (share) => share >= COMMON));
  const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);
  const firstRare = rare.findIndex((found) => found > 0);
  return supports.map((shares, step) => [
    Math.min(1, ...shares),
    shares.length === 0 ? 1 : ratio(sum(shares), shares.length),
    rare[step] ?? 0,
    rare[step + 1] ?? 0,
    sum(rare.slice(0, step)),
    common[step] ?? 0,
    sum(common.slice(step + 1)),
    ratio(sum(common.slice(step + 1)), sum(common)),
    firstRare < 0 ? -steps.length : step - firstRare,
    step - common.findLastIndex((found) => found > 0),
  ]);
}

function numbersIn(text: string): string[] {
  return tokensOf(text).flatMap((token) => (token.kind === 'number' ? [token.text] : []));
}
