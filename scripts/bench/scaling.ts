import { memoryFigure, type Benchmark } from './benchmark';
import { writeRecords } from './made-up-traces';
import { watchCheck, type Watched } from './watch-process';

export const scaling: Benchmark = {
  name: 'scaling',
  async run({ folder, scale }) {
    const [smallSize, largeSize] = [6 * scale, 60 * scale];
    const small = await scoreInFull(folder, smallSize);
    const large = await scoreInFull(folder, largeSize);
    const label = `${largeSize.toFixed(1)} MB`;
    return [
      { label: `${smallSize.toFixed(1)} MB, ${small.lines} traces`, value: small.seconds, unit: 's' },
      { label: `${label}, ${large.lines} traces`, value: large.seconds, unit: 's' },
      {
        label: 'Ten times the size takes',
        value: large.seconds / small.seconds,
        unit: 'times',
        target: { atMost: 10 },
      },
      memoryFigure(label, large.peakBytes),
    ];
  },
};

async function scoreInFull(folder: string, megabytes: number): Promise<Watched> {
  const { file, count } = await writeRecords(folder, megabytes);
  const watched = await watchCheck(file);
  if (watched.lines !== count) throw new Error(`${count} records gave ${watched.lines} traces.`);
  return watched;
}
