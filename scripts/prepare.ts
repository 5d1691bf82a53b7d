// npm runs this before it packs the package, and in the clone that it makes to install from a git URL.
import { execSync } from 'node:child_process';

/** One file with only the types that the exports reach, so that it needs no other package. */
const WRITE_TYPES =
  'dts-bundle-generator --project tsconfig.library.json --no-check --no-banner --export-referenced-types=false -o dist/index.d.ts server/src/index.ts';

const command = process.env['npm_command'];

// `npm ci` is for development, where the tests and `npm run build` make what they need.
if (command !== 'ci') {
  // A tarball may be installed on any platform.
  const target = command === 'pack' || command === 'publish' ? ' -- --target all' : '';
  execSync(`npm run --silent build${target} && ${WRITE_TYPES}`, { stdio: 'inherit' });
}
