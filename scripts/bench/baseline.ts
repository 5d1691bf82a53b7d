import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

export const ROOT = path.resolve(__dirname, '../..');

/** The dist/ of a commit. It is built once, with that commit's own packages, and kept in .cache/. */
export function distOf(commit: string): string {
  const hash = hashOf(commit);
  const kept = path.join(ROOT, '.cache/bench', hash);
  if (!existsSync(kept)) {
    console.error(`Building ${commit}, once.`);
    build(hash, `${kept}.partial`);
    renameSync(`${kept}.partial`, kept);
  }
  return path.join(kept, 'dist');
}

function hashOf(commit: string): string {
  try {
    return run(ROOT, 'git', 'rev-parse', '--verify', `${commit}^{commit}`).trim();
  } catch (error) {
    throw new Error(
      `The git history here lacks ${commit}, to measure against. Fetch it (git fetch --unshallow), name another commit with --against, or add --alone.`,
      { cause: error },
    );
  }
}

function build(hash: string, target: string): void {
  const source = mkdtempSync(path.join(tmpdir(), 'steplint-baseline-'));
  try {
    run(ROOT, 'git', 'archive', '--output', path.join(source, 'source.tar'), hash);
    run(source, 'tar', '-xf', 'source.tar');
    run(source, 'npm', 'ci', '--include=dev', '--no-audit', '--no-fund');
    run(source, 'npm', 'run', 'build');
    for (const name of ['dist', 'package.json'])
      cpSync(path.join(source, name), path.join(target, name), { recursive: true });
  } finally {
    rmSync(source, { recursive: true, force: true });
  }
}

function run(cwd: string, command: string, ...args: string[]): string {
  return execFileSync(command, args, { cwd, encoding: 'utf8', stdio: 'pipe' });
}
