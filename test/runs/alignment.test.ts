import assert from 'node:assert/strict';
import fc from 'fast-check';
import { alignByCall, callDifference } from '../../server/src/protocol/alignment';
import type { StepReport } from '../../server/src/protocol/report';

type Given = string | readonly [name: string, given: object];

function run(...steps: Given[]) {
  const stepOf = (step: Given) =>
    typeof step === 'string'
      ? { text: step, call: null }
      : { text: step[0], call: { name: step[0], arguments: step[1] } };
  return { steps: steps.map(stepOf) as unknown as StepReport[] };
}

function parting(before: ReturnType<typeof run>, after: ReturnType<typeof run>) {
  const { rows, firstDifference } = alignByCall(before, after);
  const row = rows[firstDifference ?? -1];
  return row && [row.old, row.new, callDifference(row, before, after)];
}

describe('aligning two runs by call', () => {
  const find: Given = ['find', { id: 1, all: true }];

  it('passes over other words and the order of keys, to the argument that differs', () => {
    const before = run('Hello.', find, ['book', { legs: [{ cabin: 'economy' }] }]);
    const after = run(
      'Hi.',
      'One moment.',
      ['find', { all: true, id: 1 }],
      ['book', { legs: [{ cabin: 'first' }] }],
    );
    assert.deepEqual(parting(before, after), [
      2,
      3,
      'In book, legs[0].cabin was "economy" and is now "first".',
    ]);
  });

  it('leaves a gap for a call that one run lacks, and goes on after it', () => {
    const [before, after] = [run(find, ['book', {}]), run(['find', { id: 2 }], find, ['book', {}])];
    assert.deepEqual(parting(before, after), [null, 0, 'Only the new run calls find here.']);
    assert.deepEqual(
      alignByCall(before, after).rows.map(({ isSame }) => isSame),
      [false, true, true],
    );
  });

  it('falls back on the words where the calls are the same', () => {
    assert.deepEqual(parting(run(find, 'Done.'), run(find, 'Sorry.')), [1, 1, null]);
    assert.equal(parting(run(find, 'Done.'), run(find, 'Done.')), undefined);
  });

  it('lists every step of both runs once, in order', () => {
    const steps = fc.array(fc.constantFrom<Given>('Yes.', 'No.', find, ['find', {}], ['book', {}]));
    const holds = (before: Given[], after: Given[]) => {
      const { rows } = alignByCall(run(...before), run(...after));
      assert.deepEqual(
        rows.flatMap((row) => row.old ?? []),
        [...before.keys()],
      );
      assert.deepEqual(
        rows.flatMap((row) => row.new ?? []),
        [...after.keys()],
      );
    };
    fc.assert(fc.property(steps, steps, holds), { seed: 1 });
  });
});
