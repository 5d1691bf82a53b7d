import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { closeSync, openSync, readdirSync, readFileSync, rmSync, writeFileSync, writeSync } from 'node:fs';
import path from 'node:path';
import { buildSync } from 'esbuild';
import { recordOf, SLIPPED_DOCUMENT, SLIPPED_STEPS, SOUND_STEPS } from '../support/plums';
import { useScratch } from '../support/scratch';
import type { WriterName } from './write-one';

/** Bundled, since it is started a hundred times. */
const WRITE_ONE = path.resolve(__dirname, '../../out/write-one.cjs');

const FILES = {
  'a.trace': `${SLIPPED_DOCUMENT}\n`.repeat(12),
  'run.jsonl': Array.from({ length: 40 }, (_, id) => {
    const more = {
      problem: `Box ${'abcdefghijklmnopqrst'[id >> 1]}: 7 rows of 12, less 5?`,
      reference: '79',
    };
    return `${recordOf(`t${id}`, id % 2 ? SLIPPED_STEPS : SOUND_STEPS, more)}\n`;
  }).join(''),
  'out.jsonl': 'An earlier export.\n',
  'run.jsonl.steplint-labels': '{"steplint":"labels","version":1}\n',
  'steplint.dismissed': '{"steplint":"dismissals","version":1}\n',
  '.steplint-calibration': '{"steplint":"calibration","version":1}\n',
  'steplint.jsonc': '// Ours.\n{ "version": 1 }\n',
};

const TARGETS: Record<WriterName, keyof typeof FILES> = {
  '--fix': 'a.trace',
  '--fix --output': 'out.jsonl',
  'saving a record': 'run.jsonl',
  'exporting records': 'out.jsonl',
  'exporting picks': 'out.jsonl',
  'exporting rows': 'out.jsonl',
  'exporting a table': 'out.jsonl',
  'exporting pairs': 'out.jsonl',
  labels: 'run.jsonl.steplint-labels',
  dismissals: 'steplint.dismissed',
  calibration: '.steplint-calibration',
  'the config': 'steplint.jsonc',
};

/** It kills itself on its n-th call that changes the disk, halfway through a write. */
const DYING = `const fs = require('fs');
  let left = Number(process.env.CALLS_LEFT);
  for (const name of ['write', 'fsync', 'rename', 'unlink']) {
    const real = fs[name];
    let calls = 0;
    fs[name] = (...args) => {
      if (calls++ > 0 || left-- > 0) return real(...args);
      if (name === 'write') fs.writeSync(args[0], args[1].slice(0, args[1].length / 2));
      process.kill(process.pid, 'SIGKILL');
    };
  }`;

/** Another program appends at the worst moments: while the new text is being written, or as it takes its place. */
const APPENDING = `const fs = require('fs');
  const real = fs[process.env.AT];
  fs[process.env.AT] = (...args) => {
    fs[process.env.AT] = real;
    fs.appendFileSync(process.env.TARGET, 'Appended.\\n');
    return real(...args);
  };`;

/** Without its signal, a limit on the size of files cuts a write short as a full disk does. */
const FILLING = "process.on('SIGXFSZ', () => {});";

(process.platform === 'win32' ? describe.skip : describe)("writing a user's file", () => {
  const scratch = useScratch();
  const folder = () => path.join(scratch.folder, 'work');

  before(() => {
    const entryPoints = [path.join(__dirname, 'write-one.ts')];
    buildSync({
      entryPoints,
      outfile: WRITE_ONE,
      bundle: true,
      platform: 'node',
      mainFields: ['module', 'main'],
      define: { 'import.meta.url': '__filename' },
    });
  });
  after(() => rmSync(WRITE_ONE));

  function reset() {
    rmSync(folder(), { recursive: true, force: true });
    for (const [name, content] of Object.entries(FILES)) scratch.write(`work/${name}`, content);
  }
  beforeEach(reset);

  for (const [name, target] of Object.entries(TARGETS)) {
    const file = () => path.join(folder(), target);
    const content = () => readFileSync(file(), 'utf8');
    const write = (preload = '', env = {}, limit = 'unlimited') => {
      const node = [process.execPath, '--require', scratch.write('preload.cjs', preload), WRITE_ONE, name];
      return spawnSync('sh', ['-c', `ulimit -f ${limit}; exec "$@"`, 'sh', ...node], {
        cwd: folder(),
        env: { ...process.env, ...env },
        encoding: 'utf8',
      });
    };

    describe(name, () => {
      it('leaves the old file or the new one, wherever it is killed', () => {
        const left: string[] = [];
        for (let calls = 0, signal: string | null = 'SIGKILL'; signal !== null; calls++) {
          reset();
          ({ signal } = write(DYING, { CALLS_LEFT: calls }));
          left.push(content());
        }
        assert.deepEqual([...new Set(left)], [FILES[target], left.at(-1)]);
      });

      it('says so on a full disk, and leaves the file whole and nothing beside it', () => {
        const { status, stderr } = write(FILLING, {}, '1');
        assert.deepEqual([status, content()], [2, FILES[target]]);
        assert.match(stderr, /was not written: it is larger than the system allows/);
        assert.deepEqual(readdirSync(folder()).sort(), Object.keys(FILES).sort());
      });

      it('refuses a file that another program holds open, which then loses nothing', () => {
        const writer = openSync(file(), 'a');
        const { status, stderr } = write();
        writeSync(writer, 'Appended.\n');
        closeSync(writer);
        assert.deepEqual([status, content()], [2, `${FILES[target]}Appended.\n`]);
        assert.match(stderr, /still writing/);
      });

      // An export is asked to replace all that its target holds.
      if (target === 'out.jsonl') return;
      it('keeps what is appended meanwhile', () => {
        const early = write(APPENDING, { AT: 'write', TARGET: file() });
        assert.deepEqual([early.status, content()], [2, `${FILES[target]}Appended.\n`]);
        writeFileSync(file(), FILES[target]);
        write();
        const written = content();
        reset();
        const late = write(APPENDING, { AT: 'rename', TARGET: file() });
        assert.notEqual(written, FILES[target]);
        assert.deepEqual([late.status, content()], [0, `${written}Appended.\n`]);
      });
    });
  }
});
