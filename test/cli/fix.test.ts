import assert from 'node:assert/strict';
import { chmodSync, existsSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { applyPatch } from 'diff';
import {
  PROBLEM,
  recordOf,
  SLIPPED_DOCUMENT,
  SLIPPED_STEPS,
  SOUND_DOCUMENT,
  SOUND_STEPS,
} from '../support/plums';
import { useScratch } from '../support/scratch';
import { checkAsJson, runCli } from './run-cli';

const HALFWAY = `Problem: ${PROBLEM}\n\n1. That is 7 * 12 = 88 plums.\n2. Eating five leaves 83.\n\nAnswer: 83\n`;

describe('steplint check --fix', () => {
  const scratch = useScratch();
  const read = (file: string) => readFileSync(file, 'utf8');
  const copy = () => path.join(scratch.folder, 'copy');

  function assertCopies(name: string, before: string, after: string) {
    const file = scratch.write(name, before);
    const output = copy() + path.extname(name);
    assert.equal(runCli(['check', file, '--fix', '--output', output]).status, 0);
    assert.deepEqual([read(file), read(output)], [before, after]);
  }

  function assertRefuses(file: string, reason: RegExp, ...flags: string[]) {
    const before = readFileSync(file);
    const { status, traces, problems } = checkAsJson([file, '--fix', ...flags]);
    assert.deepEqual([status, traces[0].firstError, readFileSync(file)], [2, 1, before]);
    assert.match(problems.map(({ message }) => message).join(), reason);
  }

  describe('on a trace document', () => {
    it('carries the value through, and keeps a byte order mark and CRLF', () => {
      const windows = (text: string) => `\ufeff${text.replaceAll('\n', '\r\n')}`;
      const file = scratch.write('a.trace', windows(SLIPPED_DOCUMENT));
      assert.equal(runCli(['check', file, '--fix']).status, 0);
      assert.equal(read(file), windows(SOUND_DOCUMENT));
    });

    it('keeps the mode and a symbolic link, and leaves no other file', function () {
      if (process.platform === 'win32') this.skip();
      const file = scratch.write('a.trace', SLIPPED_DOCUMENT);
      const link = path.join(scratch.folder, 'link.trace');
      chmodSync(file, 0o664);
      symlinkSync(file, link);
      runCli(['check', link, '--fix']);
      assert.deepEqual([read(file), statSync(file).mode & 0o777], [SOUND_DOCUMENT, 0o664]);
      assert.deepEqual([lstatSync(link).isSymbolicLink(), readdirSync(scratch.folder).length], [true, 2]);
    });

    it('does not touch a file that has nothing to fix', () => {
      const file = scratch.write('a.trace', SOUND_DOCUMENT);
      const { ino, mtimeMs } = statSync(file);
      runCli(['check', file, '--fix']);
      assert.deepEqual([statSync(file).ino, statSync(file).mtimeMs], [ino, mtimeMs]);
    });

    it('refuses a read-only file', () => {
      const file = scratch.write('a.trace', SLIPPED_DOCUMENT);
      chmodSync(file, 0o444);
      assertRefuses(file, /read-only/);
    });

    it('only prints a patch with --diff', () => {
      const file = scratch.write('a.trace', SLIPPED_DOCUMENT);
      const { status, stdout } = runCli(['check', file, '--diff']);
      assert.deepEqual([status, read(file)], [1, SLIPPED_DOCUMENT]);
      assert.equal(applyPatch(SLIPPED_DOCUMENT, stdout), SOUND_DOCUMENT);
    });

    it('takes an unsafe fix only when asked, and then keeps the steps that it did not reach marked', () => {
      const file = scratch.write('a.trace', HALFWAY);
      const { status, traces } = checkAsJson([file, '--fix']);
      assert.deepEqual([status, traces[0].findings[0].fixSafety, read(file)], [1, 'unsafe', HALFWAY]);
      assert.equal(runCli(['check', file, '--diff']).stdout, '');
      runCli(['check', file, '--fix', '--unsafe-fixes']);
      assert.equal(read(file), HALFWAY.replace('88 plums.', '84 plums. [steplint: recheck 83]'));
      const { steps, findings } = checkAsJson([file]).traces[0];
      assert.deepEqual(
        [steps[1].label, findings[0].rule, findings[0].quote],
        ['incorrect', 'stale-value', '83'],
      );
    });

    it('leaves a slip whose fix would spoil a matching answer', () => {
      const text = SLIPPED_DOCUMENT.replace('Reference: 79', 'Reference: 83');
      const file = scratch.write('a.trace', text);
      const [{ fixSafety, fixDoubts }] = checkAsJson([file, '--fix']).traces[0].findings;
      assert.deepEqual([read(file), fixSafety], [text, 'unsafe']);
      assert.match(fixDoubts[0].message, /right as it stands/);
    });
  });

  describe('on a data file', () => {
    it('refuses to work in place, whatever the name, and points to --output', () => {
      const record = recordOf('a', SLIPPED_STEPS);
      assertRefuses(scratch.write('a.jsonl', record), /--output/);
      assertRefuses(scratch.write('a.trace', record), /--output/);
      assertRefuses(scratch.write('a.jsonl.gz', gzipSync(record)), /--output/);
      assertRefuses(
        scratch.write('b.jsonl', record),
        /cannot be replaced/,
        '--output',
        `${scratch.folder}/b.jsonl`,
      );
    });

    it('keeps the spacing, escapes and numbers of JSON as they were written', () => {
      const lines = (steps: string[]) =>
        `${recordOf('🍑', SOUND_STEPS)}\r\n\n{ "n":1.50, "x":NaN,"problem" : "Caf\\u00e9 \\/ 🍑: 7 rows of 12, less 5?", "response":"${steps.join('\\u000a')}"}`;
      assertCopies('a.jsonl', lines(SLIPPED_STEPS), lines(SOUND_STEPS));
    });

    it('fixes a cell of a table', () => {
      const table = (steps: string[]) =>
        `question;response\r\n"7 ""rows"" of 12, less 5?";"${steps.join('\n')}"\r\n`;
      assertCopies('a.csv', table(SLIPPED_STEPS), table(SOUND_STEPS));
    });

    it('repeats until no slip is left, and makes the copy even if there is none', () => {
      const record = (first: number, second: number) =>
        recordOf('a', [`There are 7 * 12 = ${first} plums.`, `There are 9 * 13 = ${second} pears.`], {
          problem: 'There are 7 rows of 12 plums and 9 rows of 13 pears. How many of each?',
        });
      assertCopies('a.jsonl', record(88, 127), record(84, 117));
      assertCopies('a.jsonl', record(84, 117), record(84, 117));
    });

    it('copies graded and labelled records unchanged, and counts them', () => {
      const kept = [{ correct: false }, { label: 1 }, { Score: 0 }, { grade: 'B' }]
        .map((more) => `${recordOf('k', SLIPPED_STEPS, more)}\n`)
        .join('');
      const file = scratch.write('a.jsonl', kept + recordOf('a', SLIPPED_STEPS));
      const { status, stderr } = runCli(['check', file, '--fix', '--unsafe-fixes', '--output', copy()]);
      assert.deepEqual([status, read(copy())], [1, kept + recordOf('a', SOUND_STEPS)]);
      assert.match(stderr, /4 records left unchanged, for carrying a grade or step labels/);
    });

    it('copies a compressed file, and standard input', () => {
      const [before, after] = [SLIPPED_STEPS, SOUND_STEPS].map((steps) => recordOf('a', steps));
      runCli(['check', scratch.write('a.jsonl.gz', gzipSync(before)), '--fix', '--output', `${copy()}.gz`]);
      runCli(['check', '-', '--fix', '--output', copy()], { input: before });
      assert.deepEqual([gunzipSync(readFileSync(`${copy()}.gz`)).toString(), read(copy())], [after, after]);
    });

    it('leaves a signed thinking block', () => {
      const content = [{ type: 'thinking', thinking: SLIPPED_STEPS.join('\n\n'), signature: 'c2ln' }];
      const file = scratch.write('a.json', JSON.stringify({ type: 'message', role: 'assistant', content }));
      assertRefuses(file, /Not fixed.*sign/i, '--output', copy());
      assert.equal(read(copy()), read(file));
    });

    it('refuses a file whose other bytes it could not keep', () => {
      const lines = `${`${recordOf('a', SLIPPED_STEPS)}\n`.repeat(2)}${recordOf('caf\xc3\xa9 '.repeat(600) + '\xff', SOUND_STEPS)}`;
      assertRefuses(
        scratch.write('a.jsonl', Buffer.from(lines, 'latin1')),
        /Not fixed.*UTF-8/,
        '--output',
        copy(),
      );
      assert.ok(!existsSync(copy()));
    });
  });

  describe('on a folder or a pattern', () => {
    for (const given of ['runs', 'runs/**/*']) {
      it(`changes only the trace documents inside ${given}, and what is named`, function () {
        if (process.platform === 'win32') this.skip();
        const write = (name: string) => scratch.write(name, SLIPPED_DOCUMENT);
        const changed = ['runs/a.trace', 'runs/deep/b.trace.md', 'runs/named.md'].map(write);
        const kept = ['runs/notes.md', 'runs/notes.txt', 'outside/c.trace', 'outside/d.trace'].map(write);
        const log = scratch.write('runs/log.jsonl', recordOf('a', SLIPPED_STEPS));
        const link = (target: string, name: string) =>
          symlinkSync(path.join(scratch.folder, target), path.join(scratch.folder, 'runs', name));
        link('outside', 'folder');
        link('outside/d.trace', 'd.trace');
        link('runs/notes.md', 'notes.trace');
        const { status, stderr } = runCli(['check', 'runs/named.md', given, '--fix'], {
          cwd: scratch.folder,
        });
        assert.deepEqual(new Set(changed.map(read)), new Set([SOUND_DOCUMENT]));
        assert.deepEqual(new Set(kept.map(read)), new Set([SLIPPED_DOCUMENT]));
        assert.deepEqual([status, read(log)], [1, recordOf('a', SLIPPED_STEPS)]);
        assert.match(stderr, /only its own \*\.trace/);
      });
    }

    it('makes no one copy of several files', () => {
      for (const name of ['runs/a.trace', 'runs/b.trace']) scratch.write(name, SLIPPED_DOCUMENT);
      const { status, stderr } = runCli(['check', 'runs', '--fix', '--output', 'copy'], {
        cwd: scratch.folder,
      });
      assert.deepEqual([status, existsSync(copy())], [2, false]);
      assert.match(stderr, /one file, but there are 2/);
    });
  });
});
