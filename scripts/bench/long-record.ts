import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { MEGABYTE, memoryFigure, type Benchmark, type Figure } from './benchmark';
import { succeeded, watchCheck } from './watch-process';

/** In MB. The last is the most that a record may hold. */
const SIZES = [0.25, 1, 4, 16, 64];
/** A build that needs more is stopped, and gets no larger record. */
const MOST_MEGABYTES = 1500;
const INCOMPLETE = 2;

export const longRecord: Benchmark = {
  name: 'long-record',
  async run(setup) {
    const file = path.join(setup.folder, 'long.jsonl');
    const figures: Figure[] = [];
    for (const megabytes of SIZES.map((size) => size * setup.scale)) {
      const steps = stepsFilling(megabytes * MEGABYTE);
      await writeFile(file, `${JSON.stringify({ problem: 'Count the figs.', steps })}\n`);
      const watched = await watchCheck(setup, file, { maxBytes: MOST_MEGABYTES * MEGABYTE });
      const label = `${steps.length} steps in ${Number(megabytes.toPrecision(2))} MB`;
      const memory = memoryFigure(label, watched.peakBytes);
      if (watched.peakBytes > MOST_MEGABYTES * MEGABYTE)
        return [...figures, { ...memory, value: `over ${MOST_MEGABYTES}` }];
      const time = watched.status === INCOMPLETE ? 'refused' : succeeded(watched, 1).cpuSeconds;
      figures.push({ label: `${label}, CPU time`, value: time, unit: 's' }, memory);
    }
    return figures;
  },
};

function stepsFilling(bytes: number): string[] {
  const steps: string[] = [];
  for (let size = 0, figs = 1; size < bytes; figs++) {
    const step = `Now ${figs} + 1 = ${figs + 1} figs.`;
    steps.push(step);
    size += `"${step}",`.length;
  }
  return steps;
}
