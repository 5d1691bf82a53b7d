/** Six samples of one problem, whose tree is worked out by hand in `test/runs/credit.test.ts`. */
export const FIGS = 'A crate holds 6 trays of 14 figs. 9 are removed. How many remain?';

export const STEP = {
  trays: 'There are 6 trays with 14 figs each.',
  times: 'That makes 6 * 14 = 84 figs.',
  plus: 'That makes 6 + 14 = 20 figs.',
  guess: 'A crate usually holds about 80 figs.',
  right: 'Removing 9 leaves \\boxed{75}.',
  slip: 'Removing 9 leaves \\boxed{76}.',
  few: 'Removing 9 leaves \\boxed{11}.',
  rough: 'Removing 9 leaves \\boxed{71}.',
} as const;

export const FIG_RUNS = [
  ['a', STEP.trays, STEP.times, STEP.right],
  ['b', STEP.trays, STEP.plus, STEP.few],
  ['c', STEP.trays, STEP.times, STEP.right],
  ['d', STEP.guess, STEP.rough],
  ['e', STEP.trays, STEP.times, STEP.slip],
  ['f', STEP.trays, STEP.plus, STEP.few],
].map(([id, ...steps]) => ({ id, problem: FIGS, steps, reference: '75' }));

export function jsonLines(records: readonly object[]): string {
  return records.map((record) => `${JSON.stringify(record)}\n`).join('');
}
