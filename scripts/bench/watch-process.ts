import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { installationFolder } from '../../server/src/models/onnx/installation';

export interface Watched {
  readonly seconds: number;
  readonly secondsToFirstLine: number;
  readonly lines: number;
  /** The largest sampled sum of the resident memory of the process and its children. */
  readonly peakBytes: number;
}

const SAMPLE_INTERVAL_MS = 200;
const CLI = path.join(installationFolder, 'dist/cli.js');

/** Runs the built command line on a file. Each line is one trace. */
export function watchCheck(file: string, maxLines?: number): Promise<Watched> {
  return watchNode([CLI, 'check', file, '--format', 'jsonl', '--fail-on', 'never'], maxLines);
}

export function watchCli(args: readonly string[]): Promise<Watched> {
  return watchNode([CLI, ...args]);
}

/** Runs Node until it ends or has printed `maxLines`. Rejects if it fails, since a failure is often fast. */
export async function watchNode(args: readonly string[], maxLines = Infinity): Promise<Watched> {
  const start = performance.now();
  const elapsed = (): number => (performance.now() - start) / 1000;
  const child = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'inherit'] });
  const ended = once(child, 'close').then(elapsed);
  let lines = 0;
  let secondsToFirstLine = NaN;
  createInterface(child.stdout).on('line', () => {
    if (++lines === 1) secondsToFirstLine = elapsed();
    if (lines === maxLines) child.kill();
  });

  let peakBytes = 0;
  while (child.exitCode === null && child.signalCode === null) {
    peakBytes = Math.max(peakBytes, await familyMemory(String(child.pid)));
    await setTimeout(SAMPLE_INTERVAL_MS);
  }
  const seconds = await ended;
  if (lines === 0 || (child.exitCode !== 0 && lines < maxLines))
    throw new Error(`Failed: node ${args.join(' ')}`);
  return { seconds, secondsToFirstLine, lines, peakBytes };
}

export async function familyMemory(pid: string): Promise<number> {
  const { stdout } = await promisify(execFile)('ps', ['-A', '-o', 'pid=,ppid=,rss=']);
  return stdout
    .split('\n')
    .map((row) => row.trim().split(/\s+/))
    .filter(([own, parent]) => own === pid || parent === pid)
    .reduce((sum, [, , kilobytes]) => sum + 1024 * Number(kilobytes), 0);
}
