import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { memoryFigure, type Benchmark, type Figure, type Setup } from './benchmark';
import { madeUpTrace, writeRecords } from './made-up-traces';
import { succeeded, watchCheck, type Watched } from './watch-process';

export const scaling: Benchmark = {
  name: 'scaling',
  isOnRequest: true,
  async run(setup) {
    const { scale } = setup;
    const [smallSize, largeSize] = [6 * scale, 60 * scale];
    const small = await scoreInFull(setup, smallSize);
    const large = await scoreInFull(setup, largeSize);
    const label = `${largeSize.toFixed(1)} MB`;
    return [
      { label: `${smallSize.toFixed(1)} MB, ${small.lines} traces`, value: small.seconds, unit: 's' },
      { label: `${label}, ${large.lines} traces`, value: large.seconds, unit: 's' },
      { label: 'Ten times the size takes', value: large.seconds / small.seconds, unit: 'times' },
      memoryFigure(label, large.peakBytes),
    ];
  },
};

export const traceLength: Benchmark = {
  name: 'trace-length',
  isOnRequest: true,
  async run(setup) {
    const { scale } = setup;
    const count = Math.ceil(500 * scale);
    const check = async (steps: number): Promise<Watched> => {
      const file = path.join(setup.folder, `${steps}.jsonl`);
      await writeFile(
        file,
        Array.from({ length: count }, (_, seed) => `${JSON.stringify(madeUpTrace(seed, steps))}\n`),
      );
      return succeeded(await watchCheck(setup, file), count);
    };
    const [usual, long] = [await check(10), await check(100)];
    const ratio = (label: string, value: number): Figure => ({ label, value, unit: 'times' });
    return [
      { label: `${count} traces of 10 steps`, value: usual.seconds, unit: 's' },
      ratio('Ten times the steps take', long.seconds / usual.seconds),
      ratio('Their peak memory is', long.peakBytes / usual.peakBytes),
    ];
  },
};

async function scoreInFull(setup: Setup, megabytes: number): Promise<Watched> {
  const { file, count } = await writeRecords(setup.folder, megabytes);
  return succeeded(await watchCheck(setup, file), count);
}
