import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { LIMITS } from '../../server/src/formats/limits';
import { MEGABYTE, memoryFigure, type Benchmark, type Figure } from './benchmark';
import { succeeded, watchCheck } from './watch-process';

/** Shares of the limits on one trace, which it reaches in steps and in characters at once. */
const SHARES = [1 / 8, 1 / 4, 1 / 2, 1, 8];
/** A build that needs more is stopped, and gets no larger record. */
const MOST_MEGABYTES = 1500;
const INCOMPLETE = 2;

export const longRecord: Benchmark = {
  name: 'long-record',
  async run(setup) {
    const file = path.join(setup.folder, 'long.jsonl');
    const figures: Figure[] = [];
    for (const share of SHARES) {
      const steps = Array.from({ length: share * setup.scale * LIMITS.steps }, (_, index) =>
        stepAt(index + 1),
      );
      const megabytes = steps.join('').length / MEGABYTE;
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

function stepAt(figs: number): string {
  const step = `We add one more fig to the ${figs} in the crate, so ${figs} + 1 = ${figs + 1} figs`;
  return step.padEnd(LIMITS.reasoningCharacters / LIMITS.steps, '.');
}
