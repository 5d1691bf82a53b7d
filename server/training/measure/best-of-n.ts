import path from 'node:path';
import { combineScores } from '../../src/core/verdict/trace-score';
import { areaUnderCurve, mean, share } from '../../src/core/statistics/statistics';
import type { Interval } from '../../src/protocol/runs';
import { meanInterval, shareChangeInterval, shareInterval } from '../../src/core/statistics/intervals';
import { choose, type Selector } from '../../src/features/rank/choose';
import { fieldsOf, type Field } from '../../src/features/rank/field';
import type { RunTrace } from '../../src/analysis/runs/run-trace';
import { Engine } from '../../src/adapters/library/engine';
import { RunReader } from '../../src/analysis/runs/read-run';
import { readJsonLines } from '../data-files';
import type { GradedRow } from './figures';

interface SampleRow extends GradedRow {
  readonly peer_scores: Readonly<Record<string, readonly number[] | undefined>> | null;
}

type IsRight = (trace: RunTrace) => boolean;

/** A row's label, and its pick, vote and AUC. */
type Figures = [label: string, cells: string[]];

const SETS = { MATH: 'best-of-32-math.jsonl.gz', GSM8K: 'best-of-32-gsm8k.jsonl.gz' };

const PEERS = {
  qwen_prm: 'Qwen2.5-Math-PRM-7B',
  skywork_prm: 'Skywork-7B',
  skywork_prm_1_5b: 'Skywork-1.5B',
  math_shepherd: 'Math-Shepherd-7B',
  rlhflow_prm: 'RLHFlow-8B',
};

/** For docs/accuracy.md. Every scorer goes through the code of `steplint rank`, and each file is scored once. */
export async function bestOfN({ folder }: { readonly folder: string }): Promise<string[][]> {
  const engine = new Engine();
  const bySet: Map<string, string[]>[] = [];
  for (const file of Object.values(SETS))
    bySet.push(new Map(await figuresOf(engine, path.join(folder, file))));
  engine.dispose();
  const labels = [...(bySet.at(-1)?.keys() ?? [])];
  return [
    ['Scorer', ...Object.keys(SETS).flatMap((name) => [`${name}: pick`, 'vote', 'AUC'])],
    ...labels.map((label) => [label, ...bySet.flatMap((figures) => figures.get(label) ?? ['–', '–', '–'])]),
  ];
}

async function figuresOf(engine: Engine, file: string): Promise<Figures[]> {
  const reader = new RunReader(engine.analysis, { gates: [] });
  const traces = await reader.readAll(file);
  if (reader.failures[0]) throw new Error(`${file}: ${reader.failures[0].message}`);
  const rows = readJsonLines<SampleRow>(file);
  const rowOf = ({ sample }: RunTrace): SampleRow | undefined => rows[sample.place.record];
  const byFile: IsRight = (trace) => rowOf(trace)?.final_answer_correct === true;
  const byUs: IsRight = ({ sample }) => sample.outcome === 'correct';
  const scoredBy = (scoreOf: (trace: RunTrace) => number | null): Field[] =>
    fieldsOf(traces.map((trace) => withScore(trace, scoreOf(trace))));

  const ours = fieldsOf(traces);
  // With equal scores, no scorer breaks the majority's ties.
  const unscored = scoredBy(() => null);
  const baselines = (isRight: IsRight): [chance: number[], majority: number[]] => [
    unscored.map(({ entrants }) => share(entrants, ({ trace }) => isRight(trace)) ?? 0),
    successes(unscored, 'vote', isRight),
  ];
  const [chance, majority] = baselines(byFile);
  const oracle = accuracyText(
    ours.map(({ entrants }) => Number(entrants.some(({ trace }) => byFile(trace)))),
  );
  const peers = Object.entries(PEERS).filter(([key]) => rows.some((row) => row.peer_scores?.[key]));
  return [
    ['None: one sample, and the majority', [accuracyText(chance), accuracyText(majority), '–']],
    ['Built-in', scorerCells(ours, byFile)],
    [
      'Built-in less none, paired',
      [
        gainText(successes(ours, 'calibrated', byFile), chance),
        gainText(successes(ours, 'weighted-vote', byFile), majority),
        '–',
      ],
    ],
    ...(['product', 'min', 'last'] as const).map((aggregate): Figures => [
      `Built-in, \`--aggregate ${aggregate}\``,
      scorerCells(
        scoredBy(({ scores }) => scores[aggregate]),
        byFile,
      ),
    ]),
    ...peers.map(([key, name]): Figures => [
      name,
      scorerCells(
        scoredBy((trace) => combineScores(rowOf(trace)?.peer_scores?.[key] ?? [], 'product')),
        byFile,
      ),
    ]),
    ['Oracle', [oracle, oracle, '–']],
    ["None, by steplint's grades", [...baselines(byUs).map(accuracyText), '–']],
    ["Built-in, by steplint's grades", scorerCells(ours, byUs)],
  ];
}

function withScore(trace: RunTrace, score: number | null): RunTrace {
  return { ...trace, sample: { ...trace.sample, score }, scores: { ...trace.scores, calibrated: score } };
}

function scorerCells(fields: readonly Field[], isRight: IsRight): string[] {
  const areas = fields.flatMap(
    ({ entrants }) =>
      areaUnderCurve(entrants.map(({ trace, score }) => ({ score: score ?? -1, isSound: isRight(trace) }))) ??
      [],
  );
  return [
    accuracyText(successes(fields, 'calibrated', isRight)),
    accuracyText(successes(fields, 'weighted-vote', isRight)),
    withInterval(areas, meanInterval(areas), (value) => value.toFixed(2)),
  ];
}

/**
 * For each problem, 1 if the choice is right. A vote chooses an answer, which is right if any sample that gives it is:
 * the files leave a sample ungraded if its answer is not boxed.
 */
function successes(fields: readonly Field[], selector: Selector, isRight: IsRight): number[] {
  return fields.map(({ entrants }) => {
    const pick = choose(selector, entrants)?.pick;
    const isVote = (selector === 'vote' || selector === 'weighted-vote') && pick?.answer !== null;
    const chosen = entrants.filter((entrant) =>
      isVote ? entrant.answer === pick?.answer : entrant === pick,
    );
    return Number(chosen.some(({ trace }) => isRight(trace)));
  });
}

function accuracyText(shares: readonly number[]): string {
  return withInterval(shares, shareInterval(mean(shares) ?? 0, shares.length), (value) =>
    (100 * value).toFixed(1),
  );
}

function gainText(shares: readonly number[], baseline: readonly number[]): string {
  const gains = shares.map((value, index) => value - (baseline[index] ?? 0));
  return withInterval(
    gains,
    shareChangeInterval(gains),
    (value) => `${value > 0 ? '+' : ''}${(100 * value).toFixed(1)}`,
  );
}

function withInterval(
  values: readonly number[],
  interval: Interval | null,
  text: (value: number) => string,
): string {
  return `${text(mean(values) ?? NaN)}${interval ? ` (${text(interval.low)} to ${text(interval.high)})` : ''}`;
}
