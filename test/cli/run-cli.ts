import { spawn, spawnSync, type SpawnSyncOptions } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import type { Report } from '../../server/src/protocol/report';

/** `npm test` builds it first. */
export const CLI = path.resolve(__dirname, '../../dist/cli.js');

export function runCli(args: readonly string[], options: SpawnSyncOptions = {}) {
  const env = { ...process.env, FORCE_COLOR: '', NO_COLOR: '', ...options.env };
  return spawnSync(process.execPath, [CLI, ...args], {
    maxBuffer: 2 ** 28,
    ...options,
    env,
    encoding: 'utf8',
  });
}

/** For a command that talks to a server in this process, which `runCli` would block. */
export function startCli(args: readonly string[], env: NodeJS.ProcessEnv = {}) {
  const child = spawn(process.execPath, [CLI, ...args], {
    env: { ...process.env, FORCE_COLOR: '', NO_COLOR: '', ...env },
  });
  const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]).then(
    ([stdout, stderr]) => ({ status: child.exitCode, stdout, stderr }),
  );
  return { child, ended };
}

export function checkAsJson(args: readonly string[], options?: SpawnSyncOptions) {
  const { status, stdout, stderr } = runCli(['check', ...args, '--format', 'json'], options);
  return { status, stderr, ...(JSON.parse(stdout) as Report) };
}

/** JSON lines with white space that makes the file long, and costs nothing to check. */
export function longEnoughForThreads(lines: readonly string[]): string {
  return lines.map((line) => line.trimEnd().padEnd(6_500_000 / lines.length)).join('\n');
}
