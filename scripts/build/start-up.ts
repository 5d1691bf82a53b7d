// Node parses all of a bundle when it starts, in every thread, whether or not the code is ever run.
import type { Plugin } from 'esbuild';

/** Large packages that only a download or some files need, by the name of their own bundle. */
export const PACKAGES_APART = {
  undici: 'undici',
  zip: '@zip.js/zip.js',
  chardet: 'chardet',
  iconv: 'iconv-lite',
  parquet: 'hyparquet',
  'parquet-codecs': 'hyparquet-compressors',
};

export const packagesApart: Plugin = {
  name: 'packages-apart',
  setup(bundler) {
    for (const [bundle, name] of Object.entries(PACKAGES_APART)) {
      bundler.onResolve({ filter: new RegExp(`^${name}$`) }, ({ kind }) =>
        kind === 'entry-point' ? null : { path: `./${bundle}.js`, external: true },
      );
    }
  },
};

/** Half of zod is its messages in other languages. It imports the English ones by their own path. */
export const zodInEnglish: Plugin = {
  name: 'zod-in-english',
  setup(bundler) {
    bundler.onLoad({ filter: /zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({ contents: 'export {};' }));
  },
};
