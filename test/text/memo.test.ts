import assert from 'node:assert/strict';
import { Memo } from '../../server/src/core/text/memo';

describe('Memo', () => {
  let memo: Memo;
  let read: string[];
  const lengthOf = (text: string): number => read.push(text) && text.length;
  const lengthsOf = (...texts: string[]): number[] => texts.map((text) => memo.read(lengthOf, text));
  const newObject = (from: unknown): object => ({ from });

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

  it('derives a result once for the same objects, in whatever list they come', () => {
    const [a, b] = [{}, {}];
    const results = [[a, b], [a, b], [a, {}], [a]].map((list) => memo.derive(newObject, list));
    assert.equal(results[0], results[1]);
    assert.equal(new Set(results).size, 3);
  });

  it('forgets a result that a version did not use', () => {
    const keys = { kept: {}, dropped: {} };
    const [first, , last] = [['kept', 'dropped'], ['kept'], ['kept', 'dropped']].map((version) => {
      memo.turn();
      lengthsOf('a step');
      return version.map((name) => memo.derive(newObject, keys[name]));
    });
    assert.equal(last[0], first[0]);
    assert.notEqual(last[1], first[1]);
  });

  it('keeps only its first text for one run', () => {
    memo = Memo.forOneRun();
    lengthsOf('problem', 'step', 'problem', 'step');
    assert.deepEqual(read, ['problem', 'step', 'step']);
    assert.notEqual(memo.derive(newObject, 1), memo.derive(newObject, 1));
  });
});
