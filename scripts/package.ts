import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { createVSIX } from '@vscode/vsce';
import { version } from '../package.json';
import { HOST, TARGETS } from './build/onnx-runtime';

/** Makes one platform's VSIX (`--target darwin-arm64`, `--out FILE`), or each platform's (`--target all`). */
async function main(): Promise<void> {
  const { values } = parseArgs({
    options: { target: { type: 'string', default: HOST }, out: { type: 'string' } },
  });
  const targets = values.target === 'all' ? TARGETS : [values.target];
  if (values.out !== undefined && targets.length > 1) throw new Error('--out takes a single target.');
  try {
    for (const target of targets) await pack(target, values.out ?? `steplint-${target}-${version}.vsix`);
  } finally {
    // The command line runs from dist/, so it must not be left with another platform's runtime.
    if (values.target !== HOST) build(HOST);
  }
}

async function pack(target: string, packagePath: string): Promise<void> {
  build(target);
  mkdirSync(path.dirname(packagePath), { recursive: true });
  await createVSIX({
    target,
    packagePath,
    dependencies: false,
    allowMissingRepository: true,
    rewriteRelativeLinks: false,
  });
}

function build(target: string): void {
  execFileSync(process.execPath, ['--import', 'tsx', 'scripts/build.ts', '--target', target], {
    stdio: 'inherit',
  });
}

main().catch((error: unknown) => {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
});
