import path from 'node:path';
import { memoryFigure, type Benchmark } from './benchmark';
import { writeRecords } from './made-up-traces';
import { watchCheck, watchNode } from './watch-process';

/** Enough for memory to settle. The scaling benchmark scores a file in full. */
const TRACES_WATCHED = 2000;

export const hugeFile: Benchmark = {
  name: 'huge-file',
  async run({ folder, scale }) {
    const { file, count } = await writeRecords(folder, 600 * scale);
    const size = `${(600 * scale).toFixed(0)} MB`;
    const checked = await watchCheck(file, TRACES_WATCHED);
    const indexed = await watchNode([
      '--require',
      'tsx/cjs',
      path.join(__dirname, 'index-file.ts'),
      file,
      String(count),
    ]);
    return [
      {
        label: `${size}, first scored trace`,
        value: checked.secondsToFirstLine,
        unit: 's',
        target: { atMost: 2 },
      },
      memoryFigure(`${size}, first ${TRACES_WATCHED} traces`, checked.peakBytes),
      {
        label: `${size}, ${count} records indexed`,
        value: indexed.seconds,
        unit: 's',
        target: { atMost: 30 },
      },
      memoryFigure(`${size}, indexing`, indexed.peakBytes),
    ];
  },
};
