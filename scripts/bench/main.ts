import { mkdtemp, rm } from 'node:fs/promises';
import { availableParallelism, cpus, loadavg, tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { spans, transcript } from './agent-runs';
import { distOf, ROOT } from './baseline';
import type { Benchmark, Figure, Setup } from './benchmark';
import { diff } from './diff';
import { edits, hoverDuringRun, keys, slowScorer } from './editor';
import { explorer } from './explorer';
import { hostile } from './hostile';
import { hugeFile } from './huge-file';
import { judgeCost } from './judge/judge-cost';
import { language } from './language/language';
import { longRecord } from './long-record';
import { passages } from './passages';
import { scaling, traceLength } from './scaling';
import { contest, processBench } from './throughput';
import { compare, rank } from './whole-run';

/** Those that need a quiet machine come before those that measure memory. */
const benchmarks = [
  keys,
  processBench,
  contest,
  diff,
  longRecord,
  passages,
  transcript,
  spans,
  edits,
  rank,
  compare,
  hostile,
  hoverDuringRun,
  slowScorer,
  scaling,
  traceLength,
  hugeFile,
  explorer,
  language,
  judgeCost,
];

const RELEASE = '863fd1f';
const LABEL_WIDTH = 56;
const FIGURE_WIDTH = 12;

/** `npm run bench -- [NAME...] [--against COMMIT | --alone] [--scale 0.1] [--processbench FILE] [--contest FILE]` */
async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      against: { type: 'string', default: RELEASE },
      alone: { type: 'boolean' },
      scale: { type: 'string', default: '1' },
      processbench: { type: 'string', default: path.join(ROOT, '../shared/data/dev/processbench.jsonl') },
      contest: { type: 'string', default: path.join(ROOT, '../shared/data/real/contest.jsonl.gz') },
    },
  });
  const scale = Number(values.scale);
  if (!(scale > 0)) throw new Error('--scale needs a number above 0.');
  const chosen =
    positionals.length > 0 ? positionals.map(benchmarkNamed) : benchmarks.filter((each) => !each.isOnRequest);

  const load = loadavg()[0]?.toFixed(1) ?? '?';
  console.log(
    `${cpus()[0]?.model ?? 'CPU'}, ${availableParallelism()} cores, load ${load}, Node ${process.version}`,
  );
  for (const benchmark of chosen) {
    const measure = (dist: string): Promise<Figure[]> => figuresOf(benchmark, { dist, scale, data: values });
    const isAlone = values.alone ?? benchmark.usesSource;
    const baseline = isAlone ? [] : await measure(distOf(values.against));
    const current = await measure(path.join(ROOT, 'dist'));
    console.log(`\n${row(benchmark.name, isAlone ? ['', 'now'] : [values.against, 'now', 'now / then'])}`);
    printFigures(baseline, current);
  }
}

function benchmarkNamed(wanted: string): Benchmark {
  const found = benchmarks.find(({ name }) => name === wanted);
  if (found) return found;
  const names = benchmarks.map(({ name }) => name).join(', ');
  throw new Error(`There is no benchmark "${wanted}". Choose from ${names}.`);
}

async function figuresOf(benchmark: Benchmark, setup: Omit<Setup, 'folder'>): Promise<Figure[]> {
  const folder = await mkdtemp(path.join(tmpdir(), 'steplint-bench-'));
  try {
    return await benchmark.run({ ...setup, folder });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

function printFigures(baseline: readonly Figure[], current: readonly Figure[]): void {
  for (const [label, unit] of new Map([...current, ...baseline].map((each) => [each.label, each.unit]))) {
    const [then, now] = [baseline, current].map((all) => all.find((each) => each.label === label)?.value);
    const ratio = typeof then === 'number' && typeof now === 'number' ? now / then : undefined;
    console.log(row(`  ${label}${unit && ` (${unit})`}`, [then, now, ratio].map(cellOf)));
  }
}

function cellOf(value: Figure['value'] | undefined): string {
  return typeof value === 'number' ? value.toFixed(value < 10 ? 2 : value < 100 ? 1 : 0) : (value ?? '');
}

function row(label: string, cells: readonly string[]): string {
  return (label.padEnd(LABEL_WIDTH) + cells.map((cell) => cell.padStart(FIGURE_WIDTH)).join('')).trimEnd();
}

main().catch((error: unknown) => {
  console.error(error instanceof Error ? error.message : error);
  // A language server that was left running would keep this process alive. It ends when its input closes.
  process.exit(1);
});
