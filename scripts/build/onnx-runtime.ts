import { cp, readFile } from 'node:fs/promises';
import path from 'node:path';
import type { Plugin } from 'esbuild';

export const TARGETS = ['linux', 'darwin', 'win32'].flatMap((system) => [`${system}-x64`, `${system}-arm64`]);
export const HOST = `${process.platform}-${process.arch}`;

const ADDON_FOLDER = '../bin/napi-v6/${process.platform}/${process.arch}/';
const GPU_LIBRARY = /DirectML|dxcompiler|dxil|providers_(cuda|tensorrt|shared)/;

/** Makes onnxruntime-node look for its addon where `copyRuntimes` puts it. */
export const runtimeInDist: Plugin = {
  name: 'runtime-in-dist',
  setup(bundler) {
    bundler.onLoad({ filter: /onnxruntime-node[\\/]dist[\\/]binding\.js$/ }, async (file) => {
      const source = await readFile(file.path, 'utf8');
      // An absolute path, which esbuild does not take for a set of files to bundle.
      const folder = '${__dirname}/onnxruntime/${process.platform}-${process.arch}/';
      return { contents: source.replace(ADDON_FOLDER, () => folder) };
    });
  },
};

export async function copyRuntimes(targets: readonly string[]): Promise<void> {
  for (const target of targets) {
    if (!TARGETS.includes(target)) throw new Error(`The target must be one of ${TARGETS.join(', ')}.`);
    const folder = path.join('node_modules/onnxruntime-node/bin/napi-v6', ...target.split('-'));
    const filter = (file: string): boolean => !GPU_LIBRARY.test(file);
    await cp(folder, path.join('dist/onnxruntime', target), { recursive: true, filter });
  }
}
