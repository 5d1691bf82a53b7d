import { closeSync, openSync, writeFileSync, writeSync } from 'node:fs';
import path from 'node:path';
import { Memo } from '../../src/core/text/memo';
import { onlyExplores } from '../../src/core/verdict/step-verdict';
import { featuresOf, type TraceFeatures } from '../../src/models/scorers/features/features';
import { wholeSteps } from '../../src/models/scorers/features/parts';
import { rowWriter } from '../../src/models/scorers/features/views';
import { reasoningOf } from '../data-files';
import { readCheckedExamples, type CheckedExample } from './checked-examples';
import { featureNames } from './feature-names';
import { draw } from './row';

/** The columns are collected from this share of the examples. One that is rarer could not be learnt from. */
const SURVEYED = 0.1;

/** Writes a row of features for each step, and a line about each trace, for fit/ to read. */
export async function writeFeatureTable(workFolder: string): Promise<void> {
  const names = featureNames(await surveyColumns(workFolder));
  const rowsOf = rowWriter(names);
  const table = openSync(path.join(workFolder, 'features.f32'), 'w');
  const traces = openSync(path.join(workFolder, 'traces.jsonl'), 'w');
  for await (const example of readCheckedExamples(workFolder)) {
    const { id, stratum, lot, firstError, isAnswerRight, teacher, branchPoint, hints } = example;
    const { table: features, scope, parts } = featuresOfExample(example);
    const rows = branchPoint === null ? parts.length : 1;
    const rowOf = rowsOf(features);
    for (let step = parts.length - rows; step < parts.length; step++) writeSync(table, rowOf(step));
    const neutral = parts.slice(-rows).map(({ text }) => onlyExplores(text));
    const labels = { firstError, isAnswerRight, teacher, branchPoint, hints };
    const trace = { id, stratum, lot, domain: scope.domain, rows, neutral, ...labels };
    writeSync(traces, `${JSON.stringify(trace)}\n`);
  }
  closeSync(table);
  closeSync(traces);
  writeFileSync(path.join(workFolder, 'features.json'), JSON.stringify(names));
}

async function surveyColumns(workFolder: string): Promise<Set<string>> {
  const columns = new Set<string>();
  for await (const example of readCheckedExamples(workFolder)) {
    if (draw(`${example.id} surveyed`) >= SURVEYED) continue;
    for (const column of featuresOfExample(example).table.columns.keys()) columns.add(column);
  }
  return columns;
}

/** The labels are of whole steps, so none is cut. */
function featuresOfExample(example: CheckedExample): TraceFeatures {
  return featuresOf(
    { reasoning: reasoningOf(example), evidence: example.evidence },
    Memo.forOneRun(),
    wholeSteps,
  );
}
