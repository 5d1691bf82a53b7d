import assert from 'node:assert/strict';
import { keepingLast } from '../../server/src/core/text/reuse';

describe('keepingLast', () => {
  it('reads a text again only after another', () => {
    const read: string[] = [];
    const lengthOf = keepingLast((text) => read.push(text) && text.length);
    assert.deepEqual(['ab', 'ab', 'c', 'ab'].map(lengthOf), [2, 2, 1, 2]);
    assert.deepEqual(read, ['ab', 'c', 'ab']);
  });
});
