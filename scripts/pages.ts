import path from 'node:path';
import type { BuildOptions, Plugin } from 'esbuild';
import { globSync } from 'tinyglobby';

const PAGES = path.join(__dirname, '../client/src/webview');

/** Each folder of `client/src/webview/` with a `main.tsx` is a page. `name` picks one. */
export function pageBundles(name = '*'): BuildOptions {
  return {
    entryPoints: globSync(`${name}/main.tsx`, { cwd: PAGES }).map((file) => ({
      in: path.join(PAGES, file),
      out: path.dirname(file),
    })),
    outdir: 'dist/webview',
    assetNames: 'fonts/[name]',
    bundle: true,
    target: 'es2022',
    minify: true,
    loader: { '.woff2': 'file' },
    plugins: [woff2Only],
    logLevel: 'warning',
  };
}

/** KaTeX lists each font in three formats, and every editor reads the first. */
const woff2Only: Plugin = {
  name: 'woff2-only',
  setup(bundler) {
    bundler.onResolve({ filter: /\.(woff|ttf)$/ }, () => ({ external: true }));
  },
};
