import { createWriteStream } from 'node:fs';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { memoryFigure, type Benchmark } from './benchmark';
import { madeUpTrace } from './made-up-traces';
import { succeeded, watchCli } from './watch-process';

const TRACES = 50_000;
const SAMPLES_A_PROBLEM = 8;
const STEPS = 6;

export const rank = wholeRun('rank');
export const compare = wholeRun('compare');

/** A command on two files, which hold half of the traces each. */
function wholeRun(command: string): Benchmark {
  return {
    name: command,
    async run(setup) {
      const half = Math.ceil((TRACES * setup.scale) / 2);
      const write = async (name: string, firstSeed: number): Promise<string> => {
        const file = path.join(setup.folder, name);
        await pipeline(linesOf(firstSeed, half), createWriteStream(file));
        return file;
      };
      const files = [await write('old.jsonl', 0), await write('new.jsonl', 2 * half)];
      const { seconds, cpuSeconds, peakBytes } = succeeded(
        await watchCli(setup, [command, ...files, '--format', 'json']),
      );
      const label = `${2 * half} traces`;
      return [
        { label, value: seconds, unit: 's' },
        { label: `${label}, CPU time`, value: cpuSeconds, unit: 's' },
        memoryFigure(label, peakBytes),
      ];
    },
  };
}

function* linesOf(firstSeed: number, count: number): Generator<string> {
  for (let id = 0; id < count; id++) {
    const { problem, reference } = madeUpTrace(Math.floor(id / SAMPLES_A_PROBLEM), STEPS);
    yield `${JSON.stringify({ id, problem, steps: madeUpTrace(firstSeed + id, STEPS).steps, reference })}\n`;
  }
}
