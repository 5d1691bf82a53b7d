import assert from 'node:assert/strict';
import { namesOf, oldThenNew } from '../../client/src/runs/run-names';

describe('two runs to compare', () => {
  const runs = (...paths: string[]) => paths.map((path) => ({ path: `/new-project/${path}` }));

  for (const pair of [
    ['old.jsonl', 'new.jsonl'],
    ['run_before.jsonl', 'run_after.jsonl'],
    ['baseline.csv', 'anchored.csv'],
    ['runOld.jsonl', 'run.jsonl'],
    ['old/results.jsonl', 'new/results.jsonl'],
    ['v9.jsonl', 'v10.jsonl'],
    ['run.jsonl', 'run-2.jsonl'],
  ]) {
    it(`takes ${pair[0]} to be older than ${pair[1]}`, () => {
      assert.deepEqual(oldThenNew(runs(...pair)), runs(...pair));
      assert.deepEqual(oldThenNew(runs(...pair).reverse()), runs(...pair));
    });
  }

  it('are named by as much of their paths as tells them apart', () => {
    assert.deepEqual(namesOf(runs('a/x.jsonl', 'b/y.jsonl')), ['x.jsonl', 'y.jsonl']);
    assert.deepEqual(namesOf(runs('a/out/x.jsonl', 'b/out/x.jsonl')), ['a/out/x.jsonl', 'b/out/x.jsonl']);
  });
});
