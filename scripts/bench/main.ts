import { mkdtemp, rm } from 'node:fs/promises';
import { availableParallelism, cpus, loadavg, tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { reasonOf } from '../../server/src/core/errors';
import type { Figure } from './benchmark';
import { editor, slowScorer } from './editor';
import { explorer } from './explorer';
import { hostile } from './hostile';
import { hugeFile } from './huge-file';
import { language } from './language/language';
import { scaling, traceLength } from './scaling';
import { throughput } from './throughput';
import { wholeRun } from './whole-run';

const benchmarks = [
  throughput,
  hostile,
  editor,
  slowScorer,
  scaling,
  traceLength,
  hugeFile,
  explorer,
  language,
  wholeRun,
];

/** `npm run bench -- [NAME...] [--scale 0.1] [--processbench FILE]`. Exits with 1 if a target is missed. */
async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      scale: { type: 'string', default: '1' },
      processbench: { type: 'string' },
    },
  });
  const scale = Number(values.scale);
  if (!(scale > 0)) throw new Error('--scale needs a number above 0.');
  const names = benchmarks.map(({ name }) => name);
  const unknown = positionals.find((name) => !names.includes(name));
  if (unknown !== undefined)
    throw new Error(`There is no benchmark "${unknown}". Choose from ${names.join(', ')}.`);

  const load = loadavg()[0]?.toFixed(1) ?? '?';
  console.log(
    `${cpus()[0]?.model ?? 'CPU'}, ${availableParallelism()} cores, load ${load}, Node ${process.version}`,
  );
  if (scale !== 1) console.log(`Sizes are scaled by ${scale}, so no target is judged.`);
  for (const benchmark of benchmarks) {
    if (positionals.length > 0 ? !positionals.includes(benchmark.name) : benchmark.isOnRequest) continue;
    console.log(`\n${benchmark.name}`);
    const folder = await mkdtemp(path.join(tmpdir(), 'steplint-bench-'));
    try {
      const figures = await benchmark.run({
        folder,
        scale,
        processBench: values.processbench,
      });
      for (const figure of figures) report(scale === 1 ? figure : { ...figure, target: undefined });
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }
}

function report({ label, value, unit, target }: Figure): void {
  const line = `  ${label.padEnd(52)} ${value.toFixed(value < 10 ? 2 : 0).padStart(7)} ${unit.padEnd(9)}`;
  if (!target) {
    console.log(line.trimEnd());
    return;
  }
  const [isMet, limit] =
    'atMost' in target
      ? [value <= target.atMost, `at most ${target.atMost}`]
      : [value >= target.atLeast, `at least ${target.atLeast}`];
  console.log(`${line} ${limit}: ${isMet ? 'met' : 'MISSED'}`);
  if (!isMet) process.exitCode = 1;
}

main().catch((error: unknown) => {
  console.error(reasonOf(error));
  process.exitCode = 2;
});
