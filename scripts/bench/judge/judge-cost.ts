import { existsSync } from 'node:fs';
import type { Engine } from '../../../server/src/adapters/library/index';
import { sum } from '../../../server/src/core/statistics/statistics';
import type { Benchmark, Figure } from '../benchmark';
import { complete, warmEngine } from '../built-engine';
import { sampledLines } from '../throughput';
import { ENDINGS, knowingJudge, placesFor, PLANTINGS, type Planting, type Spending } from './planted';

interface Run extends Spending {
  readonly isFound: boolean;
  /** By the checks, whatever the judge says. */
  readonly isProved: boolean;
}

interface Case {
  readonly kind: Planting;
  readonly steps: number;
  readonly auto: Run;
  readonly stepwise: Run;
}

const KINDS = Object.keys(PLANTINGS) as Planting[];
const LONG = 500;

/** What the default method spends beside `stepwise`. The traces take the kinds of planted error in turn. */
export const judgeCost: Benchmark = {
  name: 'judge',
  isOnRequest: true,
  usesSource: true,
  async run({ dist, scale, data }) {
    if (!existsSync(data.contest)) return [{ label: 'It needs --contest FILE', value: 'skipped', unit: '' }];
    const engine = await warmEngine(dist);
    const cases: Case[] = [];
    for (const [index, line] of (await sampledLines(data.contest, scale)).entries())
      cases.push(await caseOf(engine, line, KINDS[index % KINDS.length] ?? 'No error'));
    engine.dispose();
    const of = (kind: Planting): Case[] => cases.filter((each) => each.kind === kind);
    const long = cases.filter(({ steps }) => steps >= LONG);
    return [
      ...totalFigures(cases),
      shareFigure(`${long.length} traces of ${LONG} steps or more`, long),
      ...KINDS.flatMap((kind) => [shareFigure(kind, of(kind)), ...foundFigures(kind, of(kind))]),
    ];
  },
};

async function caseOf(engine: Engine, line: string, kind: Planting): Promise<Case> {
  const [file, sentences] = ['contest.jsonl', PLANTINGS[kind]];
  const { steps = [] } = complete(await engine.checkText(line, { name: file })).traces[0] ?? {};
  const places = placesFor(sentences.length, steps.length, line.slice(0, 200));
  if (places.length < sentences.length) return caseOf(engine, line, 'No error');
  const plant = (into: string, step: number, sentence = ''): string => {
    const end = steps[step]?.range.end.character;
    return sentence === '' ? into : `${into.slice(0, end)} ${sentence}${into.slice(end)}`;
  };
  const ended = plant(line, steps.length - 1, ENDINGS[kind]);
  const text = places.reduceRight((into, step, at) => plant(into, step, sentences[at]), ended);
  const error = sentences.at(-1);
  const isPlanted = (step: { readonly text: string }): boolean =>
    error !== undefined && step.text.includes(error);
  const runOf = async (method: 'auto' | 'stepwise'): Promise<Run> => {
    const spent = { calls: 0, inputTokens: 0, outputTokens: 0, repeatedTokens: 0 };
    const critic = engine.critic(knowingJudge(spent), { cacheFolder: null });
    const trace = await critic.critique({ file, text }, { method });
    const failure = trace.steps.find(({ unjudged }) => unjudged?.kind === 'failed')?.unjudged;
    if (failure) throw new Error(`The judge failed: ${failure.cause}`);
    const planted = trace.steps.find(isPlanted);
    return {
      ...spent,
      isFound: planted?.critique?.verdict === 'incorrect',
      isProved: planted?.severity === 'error',
    };
  };
  return { kind, steps: steps.length, auto: await runOf('auto'), stepwise: await runOf('stepwise') };
}

function totalFigures(cases: readonly Case[]): Figure[] {
  const spending = (['auto', 'stepwise'] as const).flatMap((method) => {
    const total = (field: keyof Spending): number => sum(cases.map((each) => each[method][field]));
    const repeated = (100 * total('repeatedTokens')) / total('inputTokens');
    return [
      { label: `${method}, calls`, value: total('calls'), unit: '' },
      { label: `${method}, tokens in`, value: total('inputTokens') / 1e6, unit: 'millions' },
      { label: `${method}, of those the start of the prompt before`, value: repeated, unit: '%' },
      { label: `${method}, tokens out`, value: total('outputTokens') / 1e6, unit: 'millions' },
    ];
  });
  return [...spending, shareFigure(`All ${cases.length} traces`, cases)];
}

function shareFigure(label: string, cases: readonly Case[]): Figure {
  const tokensOf = (method: 'auto' | 'stepwise'): number =>
    sum(cases.map((each) => each[method].inputTokens + each[method].outputTokens));
  return { label: `${label}, tokens`, value: (100 * tokensOf('auto')) / tokensOf('stepwise'), unit: '%' };
}

function foundFigures(kind: Planting, cases: readonly Case[]): Figure[] {
  if (PLANTINGS[kind].length === 0) return [];
  const count = (holds: (each: Case) => boolean): string =>
    `${cases.filter(holds).length} of ${cases.length}`;
  const label = `${kind}, found by`;
  return [
    { label: `${label} check`, value: count(({ auto }) => auto.isProved), unit: '' },
    { label: `${label} auto`, value: count(({ auto }) => auto.isFound), unit: '' },
    { label: `${label} stepwise`, value: count(({ stepwise }) => stepwise.isFound), unit: '' },
  ];
}
