import { closeSync, openSync, writeFileSync, writeSync } from 'node:fs';
import path from 'node:path';
import { numberReader, SURPRISE_FEATURES, surpriseFeatures } from '../../src/models/scorers/reader/surprise';
import { reasoningOf } from '../data-files';
import type { ImpressionStore } from './impression-store';
import type { Lesson } from './lessons';

/** Reads the lessons, and writes a row of the reader's features for each step that teaches, for fit/ to read. */
export async function writeReaderTable(
  lessons: readonly Lesson[],
  store: ImpressionStore,
  workFolder: string,
): Promise<void> {
  const table = openSync(path.join(workFolder, 'reader.f32'), 'w');
  const traces: { index: number; rows: number }[] = [];
  for (const { example, index, length } of lessons) {
    const impressions = await store.read(example.problem, example.steps.slice(0, length));
    const numbersOf = numberReader({ reasoning: reasoningOf(example), evidence: example.evidence });
    const rows = impressions
      .map((impression, step) =>
        Float32Array.of(...surpriseFeatures(numbersOf(step, impression)), ...impression.state),
      )
      .slice(example.branchPoint === null ? 0 : -1);
    for (const row of rows) writeSync(table, row);
    if (traces.push({ index, rows: rows.length }) % 200 === 0)
      console.log(`${traces.length} of ${lessons.length}`);
  }
  closeSync(table);
  writeFileSync(
    path.join(workFolder, 'reader.json'),
    JSON.stringify({ surprise: SURPRISE_FEATURES, traces }),
  );
}
