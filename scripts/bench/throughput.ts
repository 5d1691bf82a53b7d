import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { MEGABYTE, memoryFigure, type Benchmark, type Setup } from './benchmark';
import { succeeded, watchCheck } from './watch-process';

export const processBench = throughputOn('processbench');
export const contest = throughputOn('contest');

/** `check` on a data set that has one trace a line. */
function throughputOn(name: keyof Setup['data']): Benchmark {
  return {
    name,
    async run(setup) {
      const source = setup.data[name];
      if (!existsSync(source)) return [{ label: `It needs --${name} FILE`, value: 'skipped', unit: '' }];
      const { file, count, bytes } = await sampleOf(source, setup);
      const { seconds, cpuSeconds, peakBytes } = succeeded(await watchCheck(setup, file), count);
      const label = `${count} traces`;
      return [
        { label: `${label}, CPU time`, value: cpuSeconds, unit: 's' },
        { label: 'Text a CPU-second', value: bytes / MEGABYTE / cpuSeconds, unit: 'MB' },
        { label: 'Traces a second', value: count / seconds, unit: '' },
        memoryFigure(label, peakBytes),
      ];
    },
  };
}

/** An even spread of a data set's records. */
export async function sampledLines(source: string, scale: number): Promise<string[]> {
  const content = await readFile(source);
  const lines = (source.endsWith('.gz') ? gunzipSync(content) : content).toString().trimEnd().split('\n');
  return lines.filter((_, index) => Math.ceil((index + 1) * scale) > Math.ceil(index * scale));
}

/** A copy of a sample, with no config or calibration beside it. */
async function sampleOf(
  source: string,
  { folder, scale }: Setup,
): Promise<{ file: string; count: number; bytes: number }> {
  const kept = await sampledLines(source, scale);
  const text = `${kept.join('\n')}\n`;
  const file = path.join(folder, path.basename(source));
  await writeFile(file, source.endsWith('.gz') ? gzipSync(text) : text);
  return { file, count: kept.length, bytes: Buffer.byteLength(text) };
}
