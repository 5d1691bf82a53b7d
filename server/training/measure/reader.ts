import path from 'node:path';
import { f1LeadInterval } from '../../src/features/labels/first-error-f1';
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
  const lead = f1LeadInterval(comparisonsOf(reader), comparisonsOf(builtin));
  const rows = [[`${sample.length} traces`, 'F1', 'Step AUC', 'ECE', 'Same-prefix accuracy']];
  for (const [name, judge, judged] of [
    ['Built-in', bench.builtin, builtin],
    ['Reader', bench.reader, reader],
  ] as const) {
    const { f1, stepAuc, ece } = measuresOf(judged);
    const figures = [stepAuc, ece, samePrefixAccuracy(await judgeAll(judge, branches))];
    rows.push([name, f1?.toFixed(1) ?? '–', ...figures.map((figure) => figure?.toFixed(3) ?? '–')]);
  }
  const interval = lead ? `${lead.low.toFixed(1)} to ${lead.high.toFixed(1)}` : '–';
  return [...rows, ["The reader's lead, 95% interval", interval, '', '', '']];
}
