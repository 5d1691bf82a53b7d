import assert from 'node:assert/strict';
import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { applyPatch } from 'diff';
import { recordOf, SLIPPED_DOCUMENT, SLIPPED_STEPS, SOUND_DOCUMENT, SOUND_STEPS } from '../support/plums';
import { useScratch } from '../support/scratch';
import { checkAsJson, runCli } from './run-cli';

describe('steplint check --fix', () => {
  const scratch = useScratch();

  function assertFixes(name: string, before: string, after: string) {
    const file = scratch.write(name, before);
    assert.equal(runCli(['check', file, '--fix']).status, 0);
    assert.equal(readFileSync(file, 'utf8'), after);
  }

  function assertRefuses(file: string, reason: RegExp) {
    const before = readFileSync(file);
    const { status, traces, problems } = checkAsJson([file, '--fix']);
    assert.deepEqual([status, traces[0].firstError, readFileSync(file)], [2, 1, before]);
    assert.match(problems.map(({ message }) => message).join(), reason);
  }

  it('carries the value through, and keeps a byte order mark and CRLF', () => {
    const windows = (text: string) => `\ufeff${text.replaceAll('\n', '\r\n')}`;
    assertFixes('a.trace', windows(SLIPPED_DOCUMENT), windows(SOUND_DOCUMENT));
  });

  it('keeps the spacing, escapes and numbers of JSON as they were written', () => {
    const lines = (steps: string[]) =>
      `${recordOf('🍑', SOUND_STEPS)}\r\n\n{ "n":1.50, "x":NaN,"problem" : "Caf\\u00e9 \\/ 🍑: 7 rows of 12, less 5?", "response":"${steps.join('\\u000a')}"}`;
    assertFixes('a.jsonl', lines(SLIPPED_STEPS), lines(SOUND_STEPS));
  });

  it('fixes a cell of a table', () => {
    const table = (steps: string[]) =>
      `question;response\r\n"7 ""rows"" of 12, less 5?";"${steps.join('\n')}"\r\n`;
    assertFixes('a.csv', table(SLIPPED_STEPS), table(SOUND_STEPS));
  });

  it('repeats until no slip is left', () => {
    const record = (first: number, second: number) =>
      recordOf('a', [`There are 7 * 12 = ${first} plums.`, `There are 9 * 13 = ${second} pears.`]);
    assertFixes('a.jsonl', record(88, 127), record(84, 117));
  });

  it('keeps the mode and a symbolic link, and leaves no other file', function () {
    if (process.platform === 'win32') this.skip();
    const file = scratch.write('a.trace', SLIPPED_DOCUMENT);
    const link = path.join(scratch.folder, 'link.trace');
    chmodSync(file, 0o664);
    symlinkSync(file, link);
    runCli(['check', link, '--fix']);
    assert.deepEqual([readFileSync(file, 'utf8'), statSync(file).mode & 0o777], [SOUND_DOCUMENT, 0o664]);
    assert.deepEqual([lstatSync(link).isSymbolicLink(), readdirSync(scratch.folder).length], [true, 2]);
  });

  it('does not touch a file that has nothing to fix', () => {
    const file = scratch.write('a.trace', SOUND_DOCUMENT);
    const { ino, mtimeMs } = statSync(file);
    runCli(['check', file, '--fix']);
    assert.deepEqual([statSync(file).ino, statSync(file).mtimeMs], [ino, mtimeMs]);
  });

  it('refuses a compressed file', () => {
    assertRefuses(
      scratch.write('a.jsonl.gz', gzipSync(recordOf('a', SLIPPED_STEPS))),
      /Not fixed.*(compressed|archive)/i,
    );
  });

  it('refuses a signed thinking block', () => {
    const content = [{ type: 'thinking', thinking: SLIPPED_STEPS.join('\n\n'), signature: 'c2ln' }];
    assertRefuses(
      scratch.write('a.json', JSON.stringify({ type: 'message', role: 'assistant', content })),
      /Not fixed.*sign/i,
    );
  });

  it('refuses a read-only file', () => {
    const file = scratch.write('a.trace', SLIPPED_DOCUMENT);
    chmodSync(file, 0o444);
    assertRefuses(file, /read-only/);
  });

  it('refuses a file whose other bytes it could not keep', () => {
    const lines = `${`${recordOf('a', SLIPPED_STEPS)}\n`.repeat(2)}${recordOf('café', SOUND_STEPS)}`;
    assertRefuses(scratch.write('a.jsonl', Buffer.from(lines, 'latin1')), /Not fixed.*UTF-8/);
  });

  it('only prints a patch with --diff', () => {
    const file = scratch.write('a.trace', SLIPPED_DOCUMENT);
    const { status, stdout } = runCli(['check', file, '--diff']);
    assert.deepEqual([status, readFileSync(file, 'utf8')], [1, SLIPPED_DOCUMENT]);
    assert.equal(applyPatch(SLIPPED_DOCUMENT, stdout), SOUND_DOCUMENT);
  });
});
