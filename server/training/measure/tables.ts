import path from 'node:path';
import { groupBy } from '../../src/core/text/group-by';
import type { Scorer } from '../../src/core/verdict/scorer';
import { readJsonLines, type Solution } from '../data-files';
import { bestOfN } from './best-of-n';
import {
  EMBELLISHMENTS,
  meanRise,
  measuresOf,
  medianScore,
  samePrefixAccuracy,
  shareFlagged,
  type BranchRow,
  type GradedRow,
  type LabelledRow,
} from './figures';
import { fixesTable } from './fixes';
import { judgeAll, type Judge, type Judged } from './judge';
import { readerTable } from './reader';
import { supportTable } from './support';

/** The development data and the models that are measured on it. */
export interface Bench {
  readonly folder: string;
  readonly scorer: Scorer;
  readonly builtin: Judge;
  readonly blind: Judge;
  readonly reader: Judge;
}

/** A head row, then the others. */
type Table = string[][];

const PROCESSBENCH = 'processbench.jsonl';
const OUTSIDE_MATHS = 'outside-maths.jsonl.gz';
const LONG_TRACE = 50;

export const TABLES: Readonly<Record<string, (bench: Bench) => Promise<Table>>> = {
  overall,
  subsets,
  style,
  reader: readerTable,
  'best-of-n': bestOfN,
  fixes: fixesTable,
  support: supportTable,
};

async function overall(bench: Bench): Promise<Table> {
  const [ours, blind] = [
    await overallFigures(bench, bench.builtin),
    await overallFigures(bench, bench.blind),
  ];
  const rows = ours.map(([name, figure], at) => [name, figure, blind[at]?.[1] ?? '']);
  return [['Measure', 'Built-in', 'Blind'], ...rows];
}

async function overallFigures(bench: Bench, judge: Judge): Promise<[name: string, figure: string][]> {
  const { f1, stepAuc, ece, brier, errors, warnings } = measuresOf(
    await judgeFile(bench, judge, PROCESSBENCH),
  );
  const branches = await judgeFile<BranchRow>(bench, judge, 'same-prefix.jsonl.gz');
  const thinking = await judgeFile<GradedRow>(bench, judge, 'long-thinking.jsonl.gz');
  const right = thinking.filter(({ row }) => row.final_answer_correct);
  const long = right.filter(({ row }) => row.steps.length >= LONG_TRACE);
  const outside = await judgeFile<LabelledRow>(bench, judge, OUTSIDE_MATHS);
  const cleanOutside = outside.filter(({ row }) => row.label < 0);
  return [
    ['First-error F1', fixed(f1, 1)],
    ['Step AUC', fixed(stepAuc)],
    ['Same-prefix accuracy', fixed(samePrefixAccuracy(branches))],
    ['First errors that carry an `error`', percent(errors.recall)],
    ['Precision of `error` on labelled steps', percent(errors.precision)],
    ['Clean solutions with any `error`', percent(errors.cleanFlagged)],
    ['Precision of `warning` on steps with no `error`', percent(warnings.precision)],
    ['Further first errors that carry a `warning`', percent(warnings.recall)],
    ['Long thinking: right answers with an `error`', percent(shareFlagged(right, 'error'))],
    ['Long thinking: right answers with a `warning`', percent(shareFlagged(right, 'warning'))],
    ['Median score of right answers of 50 steps or more', fixed(medianScore(long))],
    ['Outside maths: step AUC', fixed(measuresOf(outside).stepAuc)],
    [
      'Outside maths: clean traces with an `error` or `warning`',
      percent(shareFlagged(cleanOutside, 'error', 'warning')),
    ],
    ['Calibration error (ECE) of step scores', fixed(ece)],
    ['Brier score of step scores', fixed(brier)],
  ];
}

async function subsets(bench: Bench): Promise<Table> {
  const rows: Table = [
    ['Subset', 'Traces', 'F1', 'Errors placed', 'Clean passed', 'Step AUC', 'ECE', 'Blind F1', 'Blind AUC'],
  ];
  const subsetOf = ({ row }: Judged<LabelledRow>): string => row.source ?? row.id.replace(/-\d+$/, '');
  for (const file of [PROCESSBENCH, OUTSIDE_MATHS]) {
    const blindGroups = groupBy(await judgeFile<LabelledRow>(bench, bench.blind, file), subsetOf);
    for (const [name, group] of groupBy(await judgeFile<LabelledRow>(bench, bench.builtin, file), subsetOf)) {
      const [ours, blind] = [measuresOf(group), measuresOf(blindGroups.get(name) ?? [])];
      const accuracies = [ours.errorAccuracy, ours.cleanAccuracy].map(percent);
      const steps = [fixed(ours.stepAuc), fixed(ours.ece)];
      rows.push([
        name,
        String(ours.traces),
        fixed(ours.f1, 1),
        ...accuracies,
        ...steps,
        fixed(blind.f1, 1),
        fixed(blind.stepAuc),
      ]);
    }
  }
  return rows;
}

async function style(bench: Bench): Promise<Table> {
  const judged = await judgeFile<LabelledRow>(bench, bench.builtin, PROCESSBENCH);
  const rows: Table = [['Added to the wrong step', 'Mean rise in its score']];
  for (const [name, embellish] of Object.entries(EMBELLISHMENTS)) {
    rows.push([name, fixed(await meanRise(bench.builtin, judged, embellish))]);
  }
  return rows;
}

function judgeFile<Row extends Solution>(
  { folder }: Bench,
  judge: Judge,
  file: string,
): Promise<Judged<Row>[]> {
  return judgeAll(judge, readJsonLines<Row>(path.join(folder, file)));
}

function fixed(value: number | null, digits = 3): string {
  return value === null ? '–' : value.toFixed(digits);
}

function percent(value: number | null): string {
  return value === null ? '–' : `${(100 * value).toFixed(1)}%`;
}
