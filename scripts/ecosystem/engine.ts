import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { build } from 'esbuild';
import writeFileAtomic from 'write-file-atomic';
import type * as Library from '../../server/src/adapters/library/index';
import { digestOf } from '../../server/src/core/trace/identity';

export const ROOT = path.resolve(__dirname, '../..');
export const CACHE = path.join(ROOT, '.cache/ecosystem');

/** Rules are measured alone, so no model is loaded and nothing depends on its training. */
const NO_SCORER: Library.Scorer = {
  id: 'none',
  score: (inputs) =>
    Promise.resolve(
      inputs.map(({ reasoning }) => ({
        steps: reasoning.steps.map(() => ({ score: null, reasons: [], note: 'Not scored.' })),
        sound: null,
      })),
    ),
};

/** The folder of a build of the working tree, or of a commit with today's packages. Equal code has one folder. */
export async function buildOf(commit?: string): Promise<string> {
  if (commit === undefined) return bundle(ROOT);
  const source = mkdtempSync(path.join(tmpdir(), 'steplint-ecosystem-'));
  try {
    const archive = path.join(source, 'source.tar');
    const wanted = ['server/src', 'server/model', 'package.json', 'tsconfig.json'];
    execFileSync('git', ['archive', '--output', archive, commit, ...wanted], { cwd: ROOT });
    execFileSync('tar', ['-xf', 'source.tar'], { cwd: source });
    return await bundle(source);
  } finally {
    rmSync(source, { recursive: true, force: true });
  }
}

export function engineOf(folder: string): Library.Engine {
  const { Engine } = createRequire(__filename)(path.join(folder, 'index.cjs')) as typeof Library;
  return new Engine({ model: NO_SCORER });
}

async function bundle(source: string): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [path.join(source, 'server/src/adapters/library/index.ts')],
    nodePaths: [path.join(ROOT, 'node_modules')],
    bundle: true,
    platform: 'node',
    mainFields: ['module', 'main'],
    define: { 'import.meta.url': '__filename' },
    external: ['onnxruntime-node', '*.node'],
    minify: true,
    legalComments: 'none',
    write: false,
    logLevel: 'error',
  });
  const code = outputFiles[0]?.text ?? '';
  const folder = path.join(CACHE, digestOf(code).toString('hex', 0, 8));
  const file = path.join(folder, 'index.cjs');
  mkdirSync(folder, { recursive: true });
  if (!existsSync(file)) await writeFileAtomic(file, code);
  return folder;
}
