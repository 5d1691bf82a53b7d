import { createWriteStream } from 'node:fs';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { memoryFigure, type Benchmark, type Figure } from './benchmark';
import { madeUpTrace } from './made-up-traces';
import { watchCli } from './watch-process';

const TRACES = 50_000;
const SAMPLES_A_PROBLEM = 8;
const STEPS = 6;

export const wholeRun: Benchmark = {
  name: 'whole-run',
  async run({ folder, scale }) {
    const count = 2 * Math.ceil((TRACES * scale) / 2);
    const write = async (name: string, from: number, length: number): Promise<string> => {
      const file = path.join(folder, name);
      await pipeline(linesOf(from, length), createWriteStream(file));
      return file;
    };
    const halves = [await write('old.jsonl', 0, count / 2), await write('new.jsonl', count, count / 2)];
    const figures: Figure[] = [];
    for (const command of ['rank', 'compare']) {
      const { seconds, peakBytes } = await watchCli([command, ...halves, '--format', 'json']);
      const label = `${command}, ${count} traces`;
      figures.push({ label, value: seconds, unit: 's' }, memoryFigure(label, peakBytes));
    }
    return figures;
  },
};

function* linesOf(firstSeed: number, count: number): Generator<string> {
  for (let id = 0; id < count; id++) {
    const { problem, reference } = madeUpTrace(Math.floor(id / SAMPLES_A_PROBLEM), STEPS);
    yield `${JSON.stringify({ id, problem, steps: madeUpTrace(firstSeed + id, STEPS).steps, reference })}\n`;
  }
}
