import { ratio, type ReadTrace, type Row, type Table } from './table';
import { isMaths, type Token } from './tokens';
import { REACH } from './views';

const SYMBOL_KINDS: Readonly<Record<string, string>> = {
  inequality: '< > ≤ ≥ ≠',
  approximation: '≈',
  congruence: '≡ mod',
  implication: '⇒',
  plus: '+',
  minus: '- ±',
  times: '*',
  division: '/',
  power: '^',
  root: '√',
  bracket: '( [',
  index: '_',
  ellipsis: '…',
  series: '∑',
  choice: '! \\binom \\choose \\dbinom',
  angle: '∠ °',
  transcendental: 'trig log π',
  percent: '%',
  boxed: '\\boxed',
};
const COLUMN_OF_SYMBOL = new Map(
  Object.entries(SYMBOL_KINDS).flatMap(([kind, symbols]) =>
    symbols.split(' ').map((symbol) => [symbol, `notation.${kind}`]),
  ),
);
const OPEN_END = /^[-+*/=(,^]$/;

/** What kind of maths a text writes, and how much. */
export interface Notation {
  /** In tokens. */
  readonly length: number;
  /** The column of each symbol that has one. */
  readonly symbols: readonly string[];
  readonly row: Row & { readonly maths: number; readonly equals: number };
}

export function notationOf(tokens: readonly Token[]): Notation {
  const symbols: string[] = [];
  let [maths, words, variables, equals, sentences, listed] = [0, 0, 0, 0, 0, 0];
  let [run, longestRun, open] = [0, 0, 0];
  for (const [at, token] of tokens.entries()) {
    const { kind, text } = token;
    run = isMaths(token) ? run + 1 : 0;
    longestRun = Math.max(longestRun, run);
    if (run > 0) maths++;
    if (kind === 'word') words++;
    else if (kind === 'variable') variables++;
    else if (text === '.') sentences++;
    else if (text === ',' && tokens[at - 1]?.kind === 'number' && tokens[at + 1]?.kind === 'number') listed++;
    if (kind !== 'symbol') continue;
    const column = COLUMN_OF_SYMBOL.get(text);
    if (column) symbols.push(column);
    if (text === '=') equals++;
    open += Number(text === '(') - Number(text === ')');
  }
  const last = tokens.at(-1);
  const row = {
    maths,
    words,
    variables,
    equals,
    sentences,
    listed,
    longestRun,
    mathsShare: ratio(maths, maths + words),
    leadsOn: last?.text === ':',
    breaksOff: last?.kind === 'word' || OPEN_END.test(last?.text ?? ''),
    unclosed: Math.max(0, open),
    asks: last?.text === '?',
  };
  return { length: tokens.length, symbols, row };
}

/** The `layout` columns, of position and lengths, are all that the blind baseline sees. */
export function addNotation(
  table: Table,
  { problem, steps, verified }: ReadTrace<{ readonly notation: Notation }>,
): void {
  table.addRows('layout', steps, ({ notation }, step) => {
    const [index, stepsLeft] = [Math.min(step, REACH), Math.min(steps.length - 1 - step, REACH)];
    return {
      index,
      stepsLeft,
      position: (index + 0.5) / (index + 1 + stepsLeft),
      steps: index + 1 + stepsLeft,
      length: notation.length,
      problemLength: problem.notation.length,
    };
  });
  table.addRows('notation', steps, ({ notation }) => notation.row);
  table.addRows('notation', steps, ({ notation: { length, row } }, step) => {
    const confirmed = verified[step]?.notation;
    return {
      verifiedShare: ratio(confirmed?.row.maths ?? 0, row.maths),
      unverified: Math.max(0, length - (confirmed?.length ?? 0)),
      unverifiedEquals: Math.max(0, row.equals - (confirmed?.row.equals ?? 0)),
    };
  });
  steps.forEach(({ notation }, step) => notation.symbols.forEach((column) => table.tally(column, step)));
}
