import { columnsOf, count, ratio, type FeatureSet, type TokenisedTrace } from './feature-set';
import { isMaths, type Token } from './tokens';

const SYMBOL_KINDS: Readonly<Record<string, string>> = {
  equals: '=',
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
const KIND_OF_SYMBOL = new Map(
  Object.entries(SYMBOL_KINDS).flatMap(([kind, symbols]) =>
    symbols.split(' ').map((symbol) => [symbol, kind]),
  ),
);

/** Position and lengths: all that the blind baseline sees. */
export function layoutFeatures({ problem, steps }: TokenisedTrace): FeatureSet {
  const rows = steps.map((tokens, index) => ({
    index,
    stepsLeft: steps.length - 1 - index,
    position: (index + 0.5) / steps.length,
    steps: steps.length,
    length: tokens.length,
    problemLength: problem.length,
  }));
  return { columns: columnsOf('layout', rows), clues: [] };
}

/** What kind of maths a step writes, and how much. */
export function notationFeatures({ steps, verified }: TokenisedTrace): FeatureSet {
  const rows = steps.map((tokens, step) => notationOf(tokens, verified[step] ?? []));
  const symbols = columnsOf('notation', steps.map(symbolsIn));
  return { columns: new Map([...symbols, ...columnsOf('notation', rows)]), clues: [] };
}

function symbolsIn(tokens: readonly Token[]): Record<string, number> {
  const symbols: Record<string, number> = {};
  for (const token of tokens) {
    const kind = token.kind === 'symbol' ? KIND_OF_SYMBOL.get(token.text) : undefined;
    if (kind) symbols[kind] = (symbols[kind] ?? 0) + 1;
  }
  return symbols;
}

function notationOf(tokens: readonly Token[], verified: readonly Token[]): Record<string, number | boolean> {
  const times = (symbol: string, among = tokens): number => count(among, ({ text }) => text === symbol);
  let run = 0;
  let longestRun = 0;
  for (const token of tokens) {
    run = isMaths(token) ? run + 1 : 0;
    longestRun = Math.max(longestRun, run);
  }
  const maths = count(tokens, isMaths);
  const words = count(tokens, ({ kind }) => kind === 'word');
  return {
    verifiedShare: ratio(count(verified, isMaths), maths),
    unverified: Math.max(0, tokens.length - verified.length),
    unverifiedEquals: Math.max(0, times('=') - times('=', verified)),
    maths,
    words,
    longestRun,
    mathsShare: ratio(maths, maths + words),
    variables: count(tokens, ({ kind }) => kind === 'variable'),
    sentences: times('.'),
    listed: tokens.filter(
      ({ text }, at) =>
        text === ',' && tokens[at - 1]?.kind === 'number' && tokens[at + 1]?.kind === 'number',
    ).length,
    leadsOn: tokens.at(-1)?.text === ':',
    breaksOff: tokens.at(-1)?.kind === 'word' || /^[-+*/=(,^]$/.test(tokens.at(-1)?.text ?? ''),
    unclosed: Math.max(0, times('(') - times(')')),
    asks: tokens.at(-1)?.text === '?',
  };
}
