import assert from 'node:assert/strict';
import fs, { appendFileSync, readdirSync, readFileSync } from 'node:fs';
import { replaceBytes } from '../../server/src/workspace/files/replace-bytes';
import { writeWhole } from '../../server/src/workspace/files/write-whole';
import { useScratch } from '../support/scratch';

describe('a file that Windows will not replace, since another program has it open', () => {
  const scratch = useScratch();
  const { rename } = fs;
  afterEach(() => Object.assign(fs, { rename }));

  function holdFor(times: number, meanwhile = () => {}): void {
    const error = Object.assign(new Error('EPERM: operation not permitted, rename'), {
      code: 'EPERM',
      syscall: 'rename',
    });
    const held = (from: string, to: string, done: fs.NoParamCallback) => {
      if (times-- <= 0) return rename(from, to, done);
      meanwhile();
      done(error);
    };
    Object.assign(fs, { rename: held });
  }
  const edit = { start: 2, before: Buffer.from('fig'), after: Buffer.from('plum') };

  it('is written whole once it is let go', async () => {
    const file = scratch.write('a', 'old');
    holdFor(2);
    await writeWhole(file, 'a fig tree');
    holdFor(2);
    await replaceBytes(file, edit);
    assert.deepEqual([readFileSync(file, 'utf8'), readdirSync(scratch.folder)], ['a plum tree', ['a']]);
  });

  it('keeps what that program wrote meanwhile', async () => {
    const file = scratch.write('a', 'a fig');
    holdFor(1, () => appendFileSync(file, ' tree'));
    await assert.rejects(replaceBytes(file, edit), /changed meanwhile/);
    assert.equal(readFileSync(file, 'utf8'), 'a fig tree');
  });

  it('stays as it was, with the cause, if it is held for long or its content is spent', async () => {
    const file = scratch.write('a', 'old');
    holdFor(Infinity);
    await assert.rejects(writeWhole(file, 'new'), /another program has it open/);
    holdFor(1);
    await assert.rejects(writeWhole(file, ['new'].values()), /another program has it open/);
    assert.equal(readFileSync(file, 'utf8'), 'old');
  });
});
