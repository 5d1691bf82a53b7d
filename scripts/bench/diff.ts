import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Benchmark, Setup } from './benchmark';
import { succeeded, watchCli } from './watch-process';

const RECORDS = 500;
/** Two name the file, and one opens the only hunk. */
const HEADER_LINES = 3;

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
  const file = path.join(setup.folder, `${count}.jsonl`);
  await writeFile(
    file,
    Array.from({ length: count }, (_, id) => `${JSON.stringify(slippedRecord(id))}\n`).join(''),
  );
  // The JSON format leaves out the summary, and --diff prints no report.
  const args = ['check', file, '--diff', '--format', 'json', '--fail-on', 'never'];
  return succeeded(await watchCli(setup, args), HEADER_LINES + 2 * count).cpuSeconds;
}

function slippedRecord(id: number): object {
  const factor = id + 20;
  const reference = 7 * factor;
  const steps = [`${factor} * 7 = ${reference + 10}.`, `The answer is ${reference + 10}.`];
  return { id, problem: `What is ${factor} times 7?`, steps, reference };
}
