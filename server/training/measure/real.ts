import { readdirSync } from 'node:fs';
import path from 'node:path';
import { Engine } from '../../src/adapters/library/engine';
import { RunReader } from '../../src/analysis/runs/read-run';
import { areaUnderCurve } from '../../src/core/statistics/statistics';
import { readJsonLines } from '../data-files';
import { fixed } from './cells';

interface Row {
  readonly response: string;
  readonly meta: { readonly sourceCorrect: boolean | null };
}

interface Graded {
  readonly score: number;
  readonly length: number;
  readonly isSound: boolean;
}

/** How well the score in a report tells right answers from wrong ones, beside the shorter of the two traces. */
export async function realTable({ folder }: { readonly folder: string }): Promise<string[][]> {
  const engine = new Engine();
  const table = [['File', 'Graded', 'Scored', 'Of those, 0 by a proof', 'AUC', 'AUC of length alone']];
  const real = path.join(folder, '../real');
  for (const name of readdirSync(real).filter((each) => each.includes('.jsonl'))) {
    const file = path.join(real, name);
    const rows = readJsonLines<Row>(file);
    const reader = new RunReader(engine.analysis, { gates: [] });
    const traces = await reader.readAll(file);
    if (reader.failures[0]) throw new Error(`${file}: ${reader.failures[0].message}`);
    const scored = traces.flatMap(({ sample: { place, score } }): Graded[] => {
      const row = rows[place.record];
      if (!row || row.meta.sourceCorrect === null || score === null) return [];
      return [{ score, length: row.response.length, isSound: row.meta.sourceCorrect }];
    });
    const graded = rows.filter(({ meta }) => meta.sourceCorrect !== null);
    const byLength = scored.map(({ length, isSound }) => ({ score: -length, isSound }));
    table.push([
      name.replace(/\..*/, ''),
      ...[graded, scored, scored.filter(({ score }) => score === 0)].map(({ length }) => String(length)),
      ...[scored, byLength].map((each) => fixed(areaUnderCurve(each))),
    ]);
  }
  engine.dispose();
  return table;
}
