import { spawnSync, type SpawnSyncOptions } from 'node:child_process';
import path from 'node:path';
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

export function checkAsJson(args: readonly string[], options?: SpawnSyncOptions) {
  const { status, stdout, stderr } = runCli(['check', ...args, '--format', 'json'], options);
  return { status, stderr, ...(JSON.parse(stdout) as Report) };
}
