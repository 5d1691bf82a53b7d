import { memoryFigure, type Benchmark } from './benchmark';
import { writeRecords } from './made-up-traces';
import { watchCheck } from './watch-process';

/** Enough for memory to settle. The scaling benchmark scores a file in full. */
const TRACES_WATCHED = 2000;

export const hugeFile: Benchmark = {
  name: 'huge-file',
  async run({ folder, scale }) {
    const { file } = await writeRecords(folder, 600 * scale);
    const size = `${(600 * scale).toFixed(0)} MB`;
    const checked = await watchCheck(file, TRACES_WATCHED);
    return [
      { label: `${size}, first scored trace`, value: checked.secondsToFirstLine, unit: 's', target: { atMost: 2 } },
      memoryFigure(`${size}, first ${TRACES_WATCHED} traces`, checked.peakBytes),
    ];
  },
};
