import assert from 'node:assert/strict';
import { Memo } from '../../server/src/core/text/memo';

describe('Memo', () => {
  let memo: Memo;
  let read: string[];
  const lengthOf = (text: string): number => read.push(text) && text.length;
  const lengthsOf = (...texts: string[]): number[] => texts.map((text) => memo.read(lengthOf, text));

  beforeEach(() => {
    memo = new Memo();
    read = [];
  });

  it('reads a text once with each reader', () => {
    assert.deepEqual(lengthsOf('ab', 'c', 'ab', '', ''), [2, 1, 2, 0, 0]);
    assert.equal(
      memo.read((text) => text.toUpperCase(), 'ab'),
      'AB',
    );
    assert.deepEqual(read, ['ab', 'c', '']);
  });

  it('keeps a text for as long as each version uses it', () => {
    for (const version of [['kept', 'dropped'], ['kept'], [], ['kept', 'dropped']]) {
      memo.turn();
      lengthsOf(...version);
    }
    assert.deepEqual(read, ['kept', 'dropped', 'dropped']);
  });

  it('keeps the first texts of a version that is too long for it, and still reads the others', () => {
    const texts = Array.from({ length: 2000 }, (_, index) => String(index).padEnd(1000));
    lengthsOf(...texts);
    memo.turn();
    read = [];
    assert.deepEqual(new Set(lengthsOf(...texts)), new Set([1000]));
    assert.ok(read.length > 0 && read.length < texts.length);
    assert.deepEqual(read, texts.slice(-read.length));
  });
});
