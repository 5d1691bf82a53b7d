import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { createVSIX } from '@vscode/vsce';
import { version } from '../package.json';

/** Builds the VSIX for one platform: `--target darwin-arm64`, `--out FILE`. */
async function main(): Promise<void> {
  const host = `${process.platform}-${process.arch}`;
  const { values } = parseArgs({
    options: { target: { type: 'string', default: host }, out: { type: 'string' } },
  });
  const { target, out = `steplint-${target}-${version}.vsix` } = values;
  build(target);
  mkdirSync(path.dirname(out), { recursive: true });
  try {
    await createVSIX({
      target,
      packagePath: out,
      dependencies: false,
      allowMissingRepository: true,
      rewriteRelativeLinks: false,
    });
  } finally {
    // The command line runs from dist/, so it must not be left with another platform's runtime.
    if (target !== host) build(host);
  }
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
