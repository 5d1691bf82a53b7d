import { columnsOf, count, ratio, type Clue, type FeatureSet, type TokenisedTrace } from './feature-set';
import type { Token } from './tokens';

const NUMBER_WORDS = new Map<string, number>([
  ...'zero one two three four five six seven eight nine ten eleven twelve'
    .split(' ')
    .map((word, value) => [word, value] as const),
  ...Object.entries({ twice: 2, double: 2, half: 2, third: 3, triple: 3, thrice: 3, quarter: 4, dozen: 12 }),
  ...Object.entries({ fifteen: 15, twenty: 20, thirty: 30, forty: 40, fifty: 50, sixty: 60, hundred: 100 }),
]);
const RESULT_SIGNS = new Set(['=', '≈', '≡']);

/** Numbers up to this turn up everywhere, so that where they come from says nothing. */
const COMMONPLACE = 2;
/** A new number is explained only from this many of the latest ones, which keeps the work linear. */
const RECENT = 16;

interface StepNumbers {
  readonly all: ReadonlySet<number>;
  /** Not in the problem or an earlier step. */
  readonly fresh: readonly FreshNumber[];
  readonly firstUsedGivens: number;
  /** The last number that it writes. */
  readonly last: number | undefined;
}

interface FreshNumber {
  readonly value: number;
  readonly role: 'result' | 'operand' | 'prose';
  /** One operation on recent numbers gives it. */
  readonly isDerivable: boolean;
}

/** Where each step's numbers come from, and where they go. */
export function numberFlowFeatures({ problem, steps, verified }: TokenisedTrace): FeatureSet {
  const givens = new Set(problem.flatMap((token) => valueOf(token) ?? []));
  const read = readNumbers(steps, givens);
  const lastUse = new Map(read.flatMap(({ all }, step) => [...all].map((value) => [value, step] as const)));
  const answer = read.findLast(({ last }) => last !== undefined)?.last;
  const answerFrom = read.findIndex(({ all }) => answer !== undefined && all.has(answer));
  const wholeGivens = [...givens].every(Number.isInteger);
  const unusedGivens = count(givens, (value) => value > COMMONPLACE && !lastUse.has(value));

  const rows = read.map(({ all, fresh, firstUsedGivens, last }, step) => {
    const isUsedLater = (value: number): boolean => (lastUse.get(value) ?? 0) > step;
    const previous = read[step - 1];
    const unexplained = fresh.filter(({ isDerivable }) => !isDerivable);
    const confirmed = new Set(verified[step]?.map(valueOf));
    return {
      unverified: count(fresh, ({ value }) => !confirmed.has(value)),
      distinct: all.size,
      given: count(all, (value) => givens.has(value)),
      givenShare: ratio(
        count(all, (value) => givens.has(value)),
        all.size,
      ),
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
      sinceAnswer: step - answerFrom,
      answerIsGiven: answer !== undefined && givens.has(answer),
      answerIsTrivial: answer !== undefined && answer <= 1,
      answerIsDecimal: answer !== undefined && !Number.isInteger(answer),
      unusedGivens,
    };
  });
  return { columns: columnsOf('number', rows), clues: read.flatMap(cluesOf) };
}

function readNumbers(steps: TokenisedTrace['steps'], givens: ReadonlySet<number>): StepNumbers[] {
  const used = new Set<number>();
  const firstGivens = [...givens].slice(0, RECENT);
  let recent: number[] = [];
  return steps.map((tokens) => {
    const all = new Set<number>();
    const fresh: FreshNumber[] = [];
    let firstUsedGivens = 0;
    let last: number | undefined;
    tokens.forEach((token, at) => {
      const value = valueOf(token);
      if (value === undefined) return;
      if (token.kind === 'number') last = value;
      if (all.has(value)) return;
      if (!used.has(value) && givens.has(value)) firstUsedGivens++;
      else if (!used.has(value) && value > COMMONPLACE) {
        fresh.push({
          value,
          role: roleAt(tokens, at),
          isDerivable: isDerivable(value, [COMMONPLACE, ...firstGivens, ...recent]),
        });
      }
      all.add(value);
      used.add(value);
      recent = [...recent.slice(1 - RECENT), value];
    });
    return { all, fresh, firstUsedGivens, last };
  });
}

function valueOf({ kind, text }: Token): number | undefined {
  return kind === 'number' ? Number(text) : NUMBER_WORDS.get(text);
}

function roleAt(tokens: readonly Token[], at: number): FreshNumber['role'] {
  const [before, after] = [tokens[at - 1], tokens[at + 1]];
  if (after?.kind !== 'symbol' && RESULT_SIGNS.has(before?.text ?? '')) return 'result';
  if (after && RESULT_SIGNS.has(after.text) && RESULT_SIGNS.has(before?.text ?? '')) return 'result';
  return before?.kind === 'symbol' || after?.kind === 'symbol' ? 'operand' : 'prose';
}

function isDerivable(value: number, known: readonly number[]): boolean {
  const gives = (result: number): boolean => Math.abs(result - value) < 1e-9 * value;
  return known.some(
    (a) =>
      gives(Math.sqrt(a)) ||
      gives(a / 100) ||
      known.some((b) => gives(a + b) || gives(a - b) || gives(a * b) || gives(a / b)),
  );
}

function cluesOf({ fresh }: StepNumbers, step: number): Clue[] {
  const unexplained = fresh.filter(({ isDerivable }) => !isDerivable).map(({ value }) => value);
  if (unexplained.length === 0) return [];
  const listed = unexplained.slice(0, 3).join(', ') + (unexplained.length > 3 ? ' and more' : '');
  const columns = ['unexplained', 'unexplainedResults', 'unexplainedInProse', 'endsUnexplained'].map(
    (key) => `number.${key}`,
  );
  return [{ step, columns, sentence: `No single operation on the numbers before it gives ${listed}.` }];
}
