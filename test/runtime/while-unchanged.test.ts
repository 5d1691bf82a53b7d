import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { whileUnchanged } from '../../server/src/workspace/files/while-unchanged';
import { writeWhole } from '../../server/src/workspace/files/write-whole';
import { useScratch } from '../support/scratch';

describe('a file that is asked for again and again', () => {
  const scratch = useScratch();

  it('is read once, also in turns with another, and again when it has changed', async () => {
    const reads: string[] = [];
    const textOf = whileUnchanged(async (file) => {
      reads.push(await readFile(file, 'utf8'));
      return reads.at(-1);
    });
    const [a, b] = [scratch.write('a', 'plum'), scratch.write('b', 'fig')];
    for (const file of [a, b, a, b]) await textOf(file);
    await writeWhole(a, 'pear');
    assert.deepEqual([await textOf(a), await textOf(b)], ['pear', 'fig']);
    assert.deepEqual(reads, ['plum', 'fig', 'pear']);
  });

  it('is tried again after a failure', async () => {
    let tries = 0;
    const read = whileUnchanged(async () => (++tries === 1 ? Promise.reject(new Error('busy')) : tries));
    const file = scratch.write('a', '');
    await assert.rejects(read(file), /busy/);
    assert.equal(await read(file), 2);
  });
});
