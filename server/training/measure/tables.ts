import path from 'node:path';
import { share } from '../../src/core/statistics/statistics';
import { groupBy } from '../../src/core/text/group-by';
import type { Scorer } from '../../src/core/verdict/scorer';
import { readJsonLines, type Solution } from '../data-files';
import { bestOfN } from './best-of-n';
import { fixed, percent } from './cells';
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
import { marksTable } from './marks';
import { readerTable } from './reader';
import { realTable } from './real';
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
  marks: async (bench) => marksTable(await judgeFile(bench, bench.builtin, PROCESSBENCH)),
  overall,
  real: realTable,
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
  const solutions = await judgeFile<LabelledRow & GradedRow>(bench, judge, PROCESSBENCH);
  const { f1, stepAuc, ece, brier, errors, warnings } = measuresOf(solutions);
  const wrongAnswers = measuresOf(solutions.filter(({ row }) => row.final_answer_correct === false));
  const branches = await judgeFile<BranchRow>(bench, judge, 'same-prefix.jsonl.gz');
  const thinking = await judgeFile<GradedRow>(bench, judge, 'long-thinking.jsonl.gz');
  const right = thinking.filter(({ row }) => row.final_answer_correct);
  const long = right.filter(({ row }) => row.steps.length >= LONG_TRACE);
  const thoughts = thinking.flatMap(({ assessment }) => assessment.steps);
  const outside = await judgeFile<LabelledRow>(bench, judge, OUTSIDE_MATHS);
  const cleanOutside = outside.filter(({ row }) => row.label < 0);
  return [
    ['First-error F1', fixed(f1, 1)],
    ['Step AUC', fixed(stepAuc)],
    ['Wrong answers whose suspects hold the first error', percent(wrongAnswers.suspectRecall)],
    ['Same-prefix accuracy', fixed(samePrefixAccuracy(branches))],
    ['First errors that carry an `error`', percent(errors.recall)],
    ['Precision of `error` on labelled steps', percent(errors.precision)],
    ['Clean solutions with any `error`', percent(errors.cleanFlagged)],
    ['Precision of `warning` on steps with no `error`', percent(warnings.precision)],
    ['Further first errors that carry a `warning`', percent(warnings.recall)],
    ['Long thinking: right answers with an `error`', percent(shareFlagged(right, 'error'))],
    ['Long thinking: right answers with a `warning`', percent(shareFlagged(right, 'warning'))],
    ['Median score of right answers of 50 steps or more', fixed(medianScore(long))],
    ['Long thinking: steps with a tick', percent(share(thoughts, ({ label }) => label === 'correct'))],
    ['Long thinking: steps that score 99', percent(share(thoughts, ({ score }) => (score ?? 0) >= 0.985))],
    ['Outside maths: traces with step scores', percent(share(outside, hasStepScores))],
    ['Outside maths: step AUC of those', fixed(measuresOf(outside.filter(hasStepScores)).stepAuc)],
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
  const groupsOf = async (judge: Judge, file: string): Promise<Map<string, Judged<LabelledRow>[]>> => {
    const judged = await judgeFile<LabelledRow>(bench, judge, file);
    return groupBy(file === OUTSIDE_MATHS ? judged.filter(hasStepScores) : judged, subsetOf);
  };
  for (const file of [PROCESSBENCH, OUTSIDE_MATHS]) {
    const blindGroups = await groupsOf(bench.blind, file);
    for (const [name, group] of await groupsOf(bench.builtin, file)) {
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

function hasStepScores({ assessment }: Judged<unknown>): boolean {
  return assessment.steps.some(({ decidedBy }) => decidedBy === 'scorer');
}

function judgeFile<Row extends Solution>(
  { folder }: Bench,
  judge: Judge,
  file: string,
): Promise<Judged<Row>[]> {
  return judgeAll(judge, readJsonLines<Row>(path.join(folder, file)));
}
