// npm runs this before it packs the package, and in the clone that it makes to install from a git URL.
import { execSync } from 'node:child_process';

const command = process.env['npm_command'];

// `npm ci` is for development, where the tests and `npm run build` make what they need.
if (command !== 'ci') {
  // A tarball may be installed on any platform.
  const target = command === 'pack' || command === 'publish' ? ' -- --target all' : '';
  execSync(`npm run --silent build${target} && tsc -p tsconfig.library.json`, { stdio: 'inherit' });
}
