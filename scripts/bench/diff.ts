import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Benchmark, Setup } from './benchmark';
import { succeeded, watchCli } from './watch-process';

const RECORDS = 150;
/** The steps that use a slip's value. With many changed lines to a record, the checks do not hide the diff. */
const REPEATS = 9;

/** `check --diff` on a file in which every record has a safe fix. */
export const diff: Benchmark = {
  name: 'diff',
  async run(setup) {
    const count = Math.ceil(RECORDS * setup.scale);
    const start = await cpuTimeOf(setup, 1);
    const [small, large] = [await cpuTimeOf(setup, count + 1), await cpuTimeOf(setup, 10 * count + 1)];
    return [
      { label: 'One record, CPU time', value: start, unit: 's' },
      { label: `${count} more records add`, value: small - start, unit: 's' },
      { label: `${10 * count} more records add`, value: large - start, unit: 's' },
      { label: 'Ten times the records add', value: (large - start) / (small - start), unit: 'times' },
    ];
  },
};

async function cpuTimeOf(setup: Setup, count: number): Promise<number> {
  const file = path.join(setup.folder, `${count}.json`);
  const records = Array.from({ length: count }, (_, id) => slippedRecord(id));
  await writeFile(file, JSON.stringify(records, null, 2));
  // The JSON format leaves out the summary, and --diff prints no report.
  const args = ['check', file, '--diff', '--format', 'json', '--fail-on', 'never'];
  const { lines, cpuSeconds } = succeeded(await watchCli(setup, args));
  if (lines < 2 * REPEATS * count) throw new Error('The fixes were not carried through the steps.');
  return cpuSeconds;
}

function slippedRecord(id: number): object {
  const factor = id + 20;
  const slip = 7 * factor + 10;
  const repeats = Array.from(
    { length: REPEATS },
    (_, index) => `${slip} + ${index + 1} = ${slip + index + 1}.`,
  );
  return { id, problem: `What is ${factor} times 7?`, steps: [`${factor} * 7 = ${slip}.`, ...repeats] };
}
