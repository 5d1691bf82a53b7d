import type { NumberedTrace, NumberToken } from './numbers';
import { count, ratio, type Clue, type Table } from './table';
import { REACH } from './views';

/** Numbers up to this turn up everywhere, so that where they come from says nothing. */
const COMMONPLACE = 2;
/** A new number is explained only from this many of the latest ones, which keeps the work linear. */
const RECENT = 16;
const UNEXPLAINED = ['unexplained', 'unexplainedResults', 'unexplainedInProse', 'endsUnexplained'].map(
  (key) => `number.${key}`,
);

interface StepNumbers {
  readonly all: ReadonlySet<number>;
  /** Not in the problem or an earlier step. */
  readonly fresh: readonly NumberToken[];
  /** Those of the fresh ones that no single operation on recent numbers gives. */
  readonly unexplained: readonly NumberToken[];
  readonly given: number;
  readonly firstUsedGivens: number;
  /** The last number that it writes. */
  readonly last: number | undefined;
}

/** Where each step's numbers come from, and where they go. */
export function addNumberFlow(table: Table, { problem, steps, verified }: NumberedTrace): void {
  const givens = new Set(problem.numbers.map(({ value }) => value));
  const read = readNumbers(steps, givens);
  const lastUse = new Map<number, number>();
  read.forEach(({ all }, step) => all.forEach((value) => lastUse.set(value, step)));
  const answer = read.findLast(({ last }) => last !== undefined)?.last;
  const answerFrom = read.findIndex(({ all }) => answer !== undefined && all.has(answer));
  const wholeGivens = [...givens].every(Number.isInteger);
  const unusedGivens = count([...givens], (value) => value > COMMONPLACE && !lastUse.has(value));

  table.addRows('number', read, ({ all, fresh, unexplained, given, firstUsedGivens, last }, step) => {
    if (unexplained.length > 0) table.clues[step]?.push(clueOf(unexplained));
    const isUsedLater = (value: number): boolean => (lastUse.get(value) ?? 0) > step;
    const previous = read[step - 1];
    const confirmed = new Set(verified[step]?.numbers.map(({ value }) => value));
    return {
      unverified: count(fresh, ({ value }) => !confirmed.has(value)),
      distinct: all.size,
      given,
      givenShare: ratio(given, all.size),
      firstUsedGivens,
      fresh: fresh.length,
      freshShare: ratio(fresh.length, all.size),
      freshResults: count(fresh, ({ role }) => role === 'result'),
      freshOperands: count(fresh, ({ role }) => role === 'operand'),
      freshInProse: count(fresh, ({ role }) => role === 'prose'),
      unexplained: unexplained.length,
      unexplainedResults: count(unexplained, ({ role }) => role === 'result'),
      unexplainedInProse: count(unexplained, ({ role }) => role === 'prose'),
      freshUsedLater: count(fresh, ({ value }) => isUsedLater(value)),
      freshDropped: count(fresh, ({ value }) => !isUsedLater(value)),
      freshDecimals: wholeGivens ? count(fresh, ({ value }) => !Number.isInteger(value)) : 0,
      freshDigits: fresh.reduce((most, { value }) => Math.max(most, String(value).length), 0),
      fromPrevious: count(previous?.fresh ?? [], ({ value }) => all.has(value)),
      continuesPrevious: previous?.last !== undefined && all.has(previous.last),
      endsFresh: fresh.some(({ value }) => value === last),
      endsUnexplained: unexplained.some(({ value }) => value === last),
      endIsUsedLater: last !== undefined && isUsedLater(last),
      endsInAnswer: last !== undefined && last === answer,
      sinceAnswer: Math.max(-REACH, Math.min(step - answerFrom, REACH)),
      answerIsGiven: answer !== undefined && givens.has(answer),
      answerIsTrivial: answer !== undefined && answer <= 1,
      answerIsDecimal: answer !== undefined && !Number.isInteger(answer),
      unusedGivens,
    };
  });
}

function readNumbers(steps: NumberedTrace['steps'], givens: ReadonlySet<number>): StepNumbers[] {
  const used = new Set<number>();
  const known = [COMMONPLACE, ...[...givens].slice(0, RECENT)];
  const firstRecent = known.length;
  return steps.map(({ numbers }) => {
    const all = new Set<number>();
    const fresh: NumberToken[] = [];
    const unexplained: NumberToken[] = [];
    let [given, firstUsedGivens] = [0, 0];
    for (const number of numbers) {
      const { value } = number;
      if (all.has(value)) continue;
      if (givens.has(value)) {
        given++;
        if (!used.has(value)) firstUsedGivens++;
      } else if (!used.has(value) && value > COMMONPLACE) {
        fresh.push(number);
        if (!isDerivable(value, known)) unexplained.push(number);
      }
      all.add(value);
      used.add(value);
      if (known.push(value) > firstRecent + RECENT) known.splice(firstRecent, 1);
    }
    const last = numbers.findLast(({ isInDigits }) => isInDigits)?.value;
    return { all, fresh, unexplained, given, firstUsedGivens, last };
  });
}

/** The latest numbers are tried first, since most results come from those. */
function isDerivable(value: number, known: readonly number[]): boolean {
  const gives = (result: number): boolean => Math.abs(result - value) < 1e-9 * value;
  for (let first = known.length - 1; first >= 0; first--) {
    const a = known[first] ?? NaN;
    if (gives(Math.sqrt(a)) || gives(a / 100)) return true;
    for (let second = first; second < known.length; second++) {
      const b = known[second] ?? NaN;
      if (gives(a + b) || gives(Math.abs(a - b)) || gives(a * b) || gives(a > b ? a / b : b / a)) return true;
    }
  }
  return false;
}

function clueOf(unexplained: readonly NumberToken[]): Clue {
  const values = unexplained.slice(0, 3).map(({ value }) => value);
  const listed = values.join(', ') + (unexplained.length > 3 ? ' and more' : '');
  return { columns: UNEXPLAINED, sentence: `No single operation on the numbers before it gives ${listed}.` };
}
