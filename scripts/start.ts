import { spawnSync } from 'node:child_process';

const EXIT_WITH_FINDINGS = 1;
const FIRST_EXAMPLE = 'examples/mole-ratio.trace';
const CHECKED = [FIRST_EXAMPLE, 'examples/refund-agent.jsonl', 'examples/ferry-answer.trace'];

/** Checks an example of each kind, then opens them all in VS Code with the extension loaded from this folder. */
function main(): void {
  const { status } = spawnSync(process.execPath, ['dist/cli.js', 'check', ...CHECKED], { stdio: 'inherit' });
  // The examples have errors on purpose.
  if (status !== 0 && status !== EXIT_WITH_FINDINGS) {
    process.exitCode = status ?? 1;
    return;
  }
  console.log(
    openInEditor()
      ? '\nThe examples are opening in VS Code. Hover over an underline, or press Ctrl+. on it.'
      : [
          '\nThe `code` command is not on the PATH. To see the examples in VS Code:',
          '  1. Run `npm run package`.',
          '  2. In VS Code, run "Extensions: Install from VSIX…" and choose the new .vsix file.',
          `  3. Open ${FIRST_EXAMPLE}.`,
        ].join('\n'),
  );
}

function openInEditor(): boolean {
  // On Windows `code` is a batch file, which only a shell can start.
  const shell = process.platform === 'win32';
  const extension = `--extensionDevelopmentPath=${process.cwd()}`;
  const args = ['--new-window', shell ? `"${extension}"` : extension, 'examples', FIRST_EXAMPLE];
  return spawnSync('code', args, { shell, stdio: 'ignore' }).status === 0;
}

main();
