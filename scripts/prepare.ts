// npm runs this before it packs the package, and in the clone that it makes to install from a git URL.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

/** Progress goes to stderr, since scripts read the tarball's name from the output of `npm pack`. */
async function main(): Promise<void> {
  const command = process.env['npm_command'];
  // A tarball may be installed on any platform.
  const isForAll = command === 'pack' || command === 'publish';
  // `npm ci` is for development, where the tests build what they need. A git install runs this twice.
  if (!isForAll && (command === 'ci' || existsSync('dist/index.d.ts'))) return;

  console.error('Building steplint…');
  execSync(`npm run --silent build${isForAll ? ' -- --target all' : ''}`, { stdio: 'inherit' });
  console.error('Writing its type declarations…');
  const { writeDeclarations } = await import('./build/declarations');
  await writeDeclarations();
  if (isForAll) console.error('Compressing it, with the model runtimes of six platforms…');
}

main().catch((error: unknown) => {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
});
