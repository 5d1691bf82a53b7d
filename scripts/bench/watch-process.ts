import { execFile, spawn, type ChildProcessByStdio } from 'node:child_process';
import { once } from 'node:events';
import { readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { Setup } from './benchmark';

/** A running Node program, with its threads and child processes. */
export interface Measured {
  readonly child: ChildProcessByStdio<Writable, Readable, null>;
  /** The sum of their resident sizes now. */
  memoryBytes(): Promise<number>;
  /** What they have all used so far. */
  cpuSeconds(): Promise<number>;
}

export interface Watched {
  readonly seconds: number;
  readonly cpuSeconds: number;
  readonly secondsToFirstLine: number;
  readonly lines: number;
  readonly peakBytes: number;
  /** Null if a signal ended it, as happens at a limit. */
  readonly status: number | null;
}

/** The program is stopped at either. */
export interface Limits {
  readonly maxLines?: number;
  readonly maxBytes?: number;
}

const SAMPLE_INTERVAL_MS = 200;
const NEWLINE = 10;

export async function startNode({ folder }: Setup, args: readonly string[]): Promise<Measured> {
  const log = path.join(folder, 'cpu.log');
  await writeFile(log, '');
  const probe = `--require ${JSON.stringify(path.join(__dirname, 'cpu-probe.cjs'))}`;
  const child = spawn(process.execPath, args, {
    stdio: ['pipe', 'pipe', 'inherit'],
    env: { ...process.env, NODE_OPTIONS: probe, STEPLINT_CPU_LOG: log },
  });
  return { child, memoryBytes: () => familyMemory(String(child.pid)), cpuSeconds: () => loggedCpu(log) };
}

/** Runs a build's `check`. Each line is one trace. */
export function watchCheck(setup: Setup, file: string, limits?: Limits): Promise<Watched> {
  return watchCli(setup, ['check', file, '--format', 'jsonl', '--fail-on', 'never'], limits);
}

export function watchCli(setup: Setup, args: readonly string[], limits?: Limits): Promise<Watched> {
  return watchNode(setup, [path.join(setup.dist, 'cli.js'), ...args], limits);
}

export async function watchNode(
  setup: Setup,
  args: readonly string[],
  { maxLines = Infinity, maxBytes = Infinity }: Limits = {},
): Promise<Watched> {
  const start = performance.now();
  const elapsed = (): number => (performance.now() - start) / 1000;
  const program = await startNode(setup, args);
  const { child } = program;
  const ended = once(child, 'close').then(elapsed);
  let lines = 0;
  let secondsToFirstLine = NaN;
  child.stdout.on('data', (chunk: Buffer) => {
    for (let at = chunk.indexOf(NEWLINE); at !== -1; at = chunk.indexOf(NEWLINE, at + 1)) {
      if (++lines === 1) secondsToFirstLine = elapsed();
      if (lines === maxLines) child.kill();
    }
  });

  let peakBytes = 0;
  while (child.exitCode === null && child.signalCode === null) {
    peakBytes = Math.max(peakBytes, await program.memoryBytes());
    if (peakBytes > maxBytes) child.kill('SIGKILL');
    await setTimeout(SAMPLE_INTERVAL_MS);
  }
  const [seconds, cpuSeconds] = [await ended, await program.cpuSeconds()];
  return { seconds, cpuSeconds, secondsToFirstLine, lines, peakBytes, status: child.exitCode };
}

/** A failure is often fast, so it must give no figure. */
export function succeeded(watched: Watched, expectedLines?: number): Watched {
  const { status, lines } = watched;
  if (status !== 0) throw new Error(`The command ended with ${status ?? 'a signal'}.`);
  if (lines !== (expectedLines ?? Math.max(1, lines)))
    throw new Error(`The command printed ${lines} lines, not ${expectedLines ?? 'some'}.`);
  return watched;
}

async function familyMemory(pid: string): Promise<number> {
  const { stdout } = await promisify(execFile)('ps', ['-A', '-o', 'pid=,ppid=,rss=']);
  return stdout
    .split('\n')
    .map((row) => row.trim().split(/\s+/))
    .filter(([own, parent]) => own === pid || parent === pid)
    .reduce((sum, [, , kilobytes]) => sum + 1024 * Number(kilobytes), 0);
}

async function loggedCpu(log: string): Promise<number> {
  // By then, every process has written its latest figure.
  await setTimeout(2 * SAMPLE_INTERVAL_MS);
  const entries = (await readFile(log, 'utf8')).matchAll(/^(\d+) (.+)$/gm);
  const latest = new Map(Array.from(entries, ([, pid, seconds]) => [pid, Number(seconds)]));
  return [...latest.values()].reduce((sum, seconds) => sum + seconds, 0);
}
