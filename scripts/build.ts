import { existsSync } from 'node:fs';
import { chmod, cp, readFile, rm } from 'node:fs/promises';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { build, type BuildOptions, type Plugin } from 'esbuild';
import { pageBundles } from './pages';

/** Builds dist/, which runs without node_modules. `--target darwin-arm64` builds for another platform. */
async function main(): Promise<void> {
  const { values } = parseArgs({
    options: { target: { type: 'string', default: `${process.platform}-${process.arch}` } },
  });
  process.chdir(path.dirname(__dirname));
  await rm('dist', { recursive: true, force: true });
  await Promise.all([
    build(nodeBundles),
    build(pageBundles()),
    copyRuntime(values.target),
    cp('server/model', 'dist/model', { recursive: true }),
  ]);
  await chmod('dist/cli.js', 0o755);
}

const RUNTIME_BINDING = /`\.\.\/bin\/napi-v6\/[^`]+`/;

/** onnxruntime-node picks its addon from a folder of every platform's; dist/ holds only one. */
const singleRuntime: Plugin = {
  name: 'single-runtime',
  setup(bundler) {
    bundler.onLoad({ filter: /onnxruntime-node[\\/]dist[\\/]binding\.js$/ }, async (file) => {
      const source = await readFile(file.path, 'utf8');
      return { contents: source.replace(RUNTIME_BINDING, `'./onnxruntime/onnxruntime_binding.node'`) };
    });
  },
};

const nodeBundles: BuildOptions = {
  entryPoints: {
    cli: 'server/src/cli/main.ts',
    index: 'server/src/index.ts',
    'model-process': 'server/src/runtime/model-process.ts',
    'check-worker': 'server/src/service/check-worker.ts',
    'language-server': 'server/src/lsp/main.ts',
    extension: 'client/src/extension.ts',
  },
  outdir: 'dist',
  bundle: true,
  platform: 'node',
  target: 'node20',
  // The CommonJS build of jsonc-parser hides its imports from a bundler.
  mainFields: ['module', 'main'],
  // The ES build of tinyglobby makes its `require` from this, which a CommonJS bundle lacks.
  define: { 'import.meta.url': '__filename' },
  external: ['vscode', '*.node'],
  minifyWhitespace: true,
  minifySyntax: true,
  plugins: [singleRuntime],
  logLevel: 'warning',
};

const GPU_LIBRARY = /DirectML|dxcompiler|dxil|providers_(cuda|tensorrt|shared)/;

async function copyRuntime(target: string): Promise<void> {
  const folder = path.join('node_modules/onnxruntime-node/bin/napi-v6', ...target.split('-'));
  if (!existsSync(folder)) throw new Error(`onnxruntime-node has no build for ${target}.`);
  await cp(folder, 'dist/onnxruntime', { recursive: true, filter: (file) => !GPU_LIBRARY.test(file) });
}

main().catch((error: unknown) => {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
});
