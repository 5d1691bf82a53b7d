// npm runs this before it packs the package, and in the clone that it makes to install from a git URL.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

/** One file with only the types that the exports reach, so that it needs no other package. */
const WRITE_TYPES =
  'dts-bundle-generator --project tsconfig.library.json --no-check --no-banner --export-referenced-types=false -o dist/index.d.ts server/src/adapters/library/index.ts';

const command = process.env['npm_command'];

// A tarball may be installed on any platform.
const isForAll = command === 'pack' || command === 'publish';

// `npm ci` is for development, where the tests build what they need. A git install runs this twice.
if (isForAll || (command !== 'ci' && !existsSync('dist/index.d.ts'))) {
  const target = isForAll ? ' -- --target all' : '';
  execSync(`npm run --silent build${target} && ${WRITE_TYPES}`, { stdio: 'inherit' });
}
