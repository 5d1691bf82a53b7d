import path from 'node:path';
import { leaveOneOutInterval } from '../../src/core/statistics/intervals';
import { areaUnderCurve } from '../../src/core/statistics/statistics';
import { f1LeadInterval } from '../../src/features/labels/first-error-f1';
import { predictionsOf, type Comparison } from '../../src/features/labels/measures';
import type { Interval } from '../../src/protocol/runs';
import { readJsonLines } from '../data-files';
import { draw } from '../prepare/row';
import { comparisonsOf, measuresOf, samePrefixAccuracy, type BranchRow, type LabelledRow } from './figures';
import { judgeAll, type Judge } from './judge';

/** Reading is slow, so only this share of ProcessBench is read. */
const SAMPLED = 0.25;

/** The reader and the built-in model on the same traces. */
export async function readerTable(bench: {
  readonly folder: string;
  readonly builtin: Judge;
  readonly reader: Judge;
}): Promise<string[][]> {
  const all = readJsonLines<LabelledRow>(path.join(bench.folder, 'processbench.jsonl'));
  const sample = all.filter(({ id }) => draw(id) < SAMPLED);
  const branches = readJsonLines<BranchRow>(path.join(bench.folder, 'same-prefix.jsonl.gz'));
  const [builtin, reader] = [await judgeAll(bench.builtin, sample), await judgeAll(bench.reader, sample)];
  const rows = [[`${sample.length} traces`, 'F1', 'Step AUC', 'ECE', 'Same-prefix accuracy']];
  for (const [name, judge, judged] of [
    ['Built-in', bench.builtin, builtin],
    ['Reader', bench.reader, reader],
  ] as const) {
    const { f1, stepAuc, ece } = measuresOf(judged);
    const figures = [stepAuc, ece, samePrefixAccuracy(await judgeAll(judge, branches))];
    rows.push([name, f1?.toFixed(1) ?? '–', ...figures.map((figure) => figure?.toFixed(3) ?? '–')]);
  }
  const sides = [comparisonsOf(reader), comparisonsOf(builtin)] as const;
  const leads = [intervalText(f1LeadInterval(...sides), 1), intervalText(aucLeadInterval(...sides), 3)];
  return [...rows, ["The reader's lead, 95% interval", ...leads, '', '']];
}

/** Paired, by leaving out the same trace on both sides. */
export function aucLeadInterval(ours: readonly Comparison[], theirs: readonly Comparison[]): Interval {
  const leadWithout = (leftOut: number): number => {
    const aucOf = (side: readonly Comparison[]): number =>
      areaUnderCurve(predictionsOf(side.filter((_, index) => index !== leftOut))) ?? NaN;
    return aucOf(ours) - aucOf(theirs);
  };
  return leaveOneOutInterval(leadWithout(-1), [...ours.keys()].map(leadWithout));
}

function intervalText(interval: Interval | null, digits: number): string {
  return interval ? `${interval.low.toFixed(digits)} to ${interval.high.toFixed(digits)}` : '–';
}
