import { chmod, cp, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { build, type BuildOptions } from 'esbuild';
import { noticesFor } from './build/notices';
import { copyRuntimes, HOST, runtimeInDist, TARGETS } from './build/onnx-runtime';
import { PACKAGES_APART, packagesApart, zodInEnglish } from './build/start-up';
import { pageBundles } from './pages';

/**
 * Builds dist/, which runs without node_modules. `--target darwin-arm64` gives it another platform's runtime, and
 * `--target all` every platform's.
 */
async function main(): Promise<void> {
  const { values } = parseArgs({ options: { target: { type: 'string', default: HOST } } });
  process.chdir(path.dirname(__dirname));
  await rm('dist', { recursive: true, force: true });
  const [node, webview] = await Promise.all([
    build({ ...nodeBundles, metafile: true }),
    build({ ...pageBundles(), metafile: true }),
    copyRuntimes(values.target === 'all' ? TARGETS : [values.target]),
    cp('server/model', 'dist/model', { recursive: true }),
  ]);
  const bundled = [node, webview].flatMap(({ metafile }) => Object.keys(metafile.inputs));
  await writeFile('dist/THIRD-PARTY-NOTICES.txt', await noticesFor(bundled));
  await chmod('dist/cli.js', 0o755);
}

const nodeBundles: BuildOptions = {
  entryPoints: {
    cli: 'server/src/adapters/cli/main.ts',
    index: 'server/src/adapters/library/index.ts',
    'model-process': 'server/src/models/onnx/model-process.ts',
    'language-process': 'server/src/models/onnx/language/language-process.ts',
    'check-worker': 'server/src/analysis/threads/check-worker.ts',
    'language-server': 'server/src/adapters/lsp/main.ts',
    'mcp-server': 'server/src/adapters/mcp/mcp-server.ts',
    extension: 'client/src/extension.ts',
    ...PACKAGES_APART,
  },
  outdir: 'dist',
  bundle: true,
  platform: 'node',
  target: 'node20',
  // The CommonJS build of jsonc-parser hides its imports from a bundler.
  mainFields: ['module', 'main'],
  // The ES build of tinyglobby makes its `require` from this, which a CommonJS bundle lacks.
  define: { 'import.meta.url': '__filename' },
  // Node's own import() cannot find the names that a CommonJS bundle exports.
  supported: { 'dynamic-import': false },
  external: ['vscode', '*.node'],
  minifyWhitespace: true,
  minifySyntax: true,
  plugins: [runtimeInDist, packagesApart, zodInEnglish],
  logLevel: 'warning',
};

main().catch((error: unknown) => {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
});
