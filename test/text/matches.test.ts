import assert from 'node:assert/strict';
import { matchesOf } from '../../server/src/core/text/matches';

describe('the matches of a pattern', () => {
  it('are those of matchAll, even where one is empty', () => {
    const text = 'a😀<b><b>';
    for (const pattern of [/<b>/g, /(?=<b>)/g, /x*/gu])
      assert.deepEqual(matchesOf(pattern, text), [...text.matchAll(pattern)]);
  });
});
