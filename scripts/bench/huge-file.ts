import path from 'node:path';
import { memoryFigure, type Benchmark } from './benchmark';
import { writeRecords } from './made-up-traces';
import { succeeded, watchCheck, watchNode } from './watch-process';

/** Enough for memory to settle. The scaling benchmark scores a file in full. */
const TRACES_WATCHED = 2000;

export const hugeFile: Benchmark = {
  name: 'huge-file',
  isOnRequest: true,
  usesSource: true,
  async run(setup) {
    const { folder, scale } = setup;
    const { file, count } = await writeRecords(folder, 600 * scale);
    const size = `${(600 * scale).toFixed(0)} MB`;
    const checked = await watchCheck(setup, file, { maxLines: TRACES_WATCHED });
    if (checked.lines < TRACES_WATCHED) succeeded(checked, count);
    const indexed = await watchNode(setup, [
      '--require',
      'tsx/cjs',
      path.join(__dirname, 'index-file.ts'),
      file,
      String(count),
    ]).then(succeeded);
    return [
      { label: `${size}, first scored trace`, value: checked.secondsToFirstLine, unit: 's' },
      memoryFigure(`${size}, first ${TRACES_WATCHED} traces`, checked.peakBytes),
      { label: `${size}, ${count} records indexed`, value: indexed.seconds, unit: 's' },
      memoryFigure(`${size}, indexing`, indexed.peakBytes),
    ];
  },
};
