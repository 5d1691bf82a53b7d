import assert from 'node:assert/strict';
import fc from 'fast-check';
import { dismiss, type Faults } from '../../server/src/adapters/library/index';
import { declared, type Move, runRecord } from '../support/agent-run';
import { useRuns } from './support';

const SOUND = ['There are 6 trays of 14 figs, so 6 * 14 = 84 figs.', 'The answer is \\boxed{84}.'];
const SLIPPED = ['There are 6 trays of 14 figs, so 6 * 14 = 86 figs.', 'The answer is \\boxed{86}.'];
const MISREAD = ['There are 6 trays and 14 figs, so 6 + 14 = 20 figs.', 'The answer is \\boxed{20}.'];
const PROBLEM = 'A crate holds 6 trays of 14 figs. How many figs is that?';
const UNGRADED = { reference: undefined };
const SLIP = 'Miscalculates (false-equation)';
const UNKNOWN = 'No known cause';

const figs = (steps: string[], more: object = {}) => ({ problem: PROBLEM, steps, reference: '84', ...more });
const ferry = (response: string, more: object = {}) => ({
  problem: 'Where does the night ferry dock?',
  contexts: ['The night ferry leaves at 9 pm and carries 240 cars.'],
  response,
  ...more,
});
const refund = (moves: Move[], more: object = {}) =>
  runRecord(moves, {
    reward: 0,
    expected_calls: [{ name: 'refund', arguments: { order: 'A7', items: [{ sku: 'x' }, { sku: 'y' }] } }],
    ...more,
  });
const idsOf = ({ groups }: Faults) => groups.map(({ title, ids }) => [title, ids]);

describe("a run's faults", () => {
  const { engine, scratch, write, configure } = useRuns();
  const faultsOf = (records: object[]) => engine.runs.faults(write('run.jsonl', records));
  const hasCause = (name: string, record: object, title: string | null) =>
    it(`${title === null ? 'does not count' : 'finds the cause of'} ${name}`, async () => {
      const { groups, traces, problems } = await faultsOf([record]);
      assert.deepEqual([traces, problems], [1, []]);
      assert.equal(groups[0]?.title ?? null, title);
    });

  hasCause('a slip', figs(SLIPPED), SLIP);
  hasCause('a slip without a reference', figs(SLIPPED, UNGRADED), SLIP);
  hasCause('a slip behind a right answer', figs(SLIPPED, { reference: '86' }), null);
  hasCause('a sound trace without a reference', figs(SOUND, UNGRADED), null);
  hasCause('a misreading', figs(MISREAD), UNKNOWN);
  hasCause("the scorer's doubt of a wrong answer", figs(['I guess [0.01].', ...MISREAD]), UNKNOWN);
  hasCause("the scorer's doubt without a reference", figs(['I guess [0.01].', ...SOUND], UNGRADED), null);
  const cutOff = { finish_reason: 'length' };
  hasCause('a cut-off after a slip', figs([SLIPPED[0], 'Next we'], cutOff), 'Cut off before an answer');
  hasCause(
    'a cut-off in a loop',
    figs(Array(12).fill('Wait, let me count the trays and the figs in the crate once more.'), cutOff),
    'Cut off while repeating itself (loop)',
  );
  const stuck = ['This is hard.', 'I give up.'];
  hasCause('a missing answer', figs(stuck), 'No answer is found');
  hasCause('prose of which no answer is expected', figs(stuck, UNGRADED), null);
  hasCause('prose that its log grades wrong', figs(stuck, { ...UNGRADED, correct: false }), UNKNOWN);
  hasCause(
    'a right answer that the log fails',
    figs(SOUND, { correct: false }),
    "The log's grader disagrees: it fails an answer that matches the reference",
  );
  hasCause(
    'a wrong answer that the log passes',
    figs(MISREAD, { correct: true }),
    "The log's grader disagrees: it passes an answer that is missing or differs",
  );
  hasCause(
    'a rounded answer',
    figs(['The rate is about 1.07, so it grows to 1070.', 'The answer is \\boxed{1070}.'], {
      reference: '1072',
    }),
    'Misses the reference by under 1%, as by rounding',
  );
  hasCause(
    'a near count',
    figs(['I count 1070.', 'The answer is \\boxed{1070}.'], { reference: '1072' }),
    UNKNOWN,
  );

  const invented = 'The night ferry carries 420 cars and docks at Calais.';
  hasCause(
    'an unsupported claim',
    ferry(invented),
    'Says what its passages do not support (unsupported-claim)',
  );
  hasCause(
    'an unsupported claim for want of a passage',
    ferry(invented, { reference: 'Dunkirk' }),
    'Retrieval failed: the expected answer is in no passage',
  );
  hasCause('a supported answer', ferry('The night ferry carries 240 cars.'), null);

  const items = (...skus: string[]) => ({ order: 'A7', items: skus.map((sku) => ({ sku })) });
  const failing: Move = ['refund', { order: 'A1' }, 'Error: no such order'];
  const wrongItem = 'Calls refund with the wrong items.sku (unexpected-call)';
  hasCause('a wrong first item', refund([['refund', items('z', 'y')], 'Done.']), wrongItem);
  hasCause('a wrong second item', refund([['refund', items('x', 'z')], 'Done.']), wrongItem);
  hasCause(
    "a call in the expected one's place",
    refund([['cancel', { order: 'A7' }], 'Done.']),
    'Calls cancel when it should not (unexpected-call)',
  );
  hasCause('a call that is left out', refund(['Done.']), 'Leaves out a call to refund (missing-call)');
  hasCause(
    'a call that never works',
    refund([failing, 'Sorry.']),
    'Never gets refund to work (missing-call)',
  );
  hasCause(
    'invalid arguments',
    refund([['refund', { order: 7 }, 'Error: bad input'], 'Sorry.'], {
      tools: [declared('refund', { type: 'object', properties: { order: { type: 'string' } } })],
    }),
    'Calls refund with invalid order (invalid-arguments)',
  );
  const stopped = { termination_reason: 'max_steps' };
  hasCause(
    'a run that is stopped before its call',
    refund([['get_order', { order: 'A7' }]], stopped),
    'Cut off by a limit on steps, tokens, time or cost (hit-limit)',
  );
  hasCause(
    'a run that wastes its steps',
    refund([failing, failing, failing], stopped),
    'Repeats a failed call to refund (repeated-call)',
  );
  hasCause(
    'a run that ends on an error',
    runRecord([failing, 'Sorry.'], { reward: 0 }),
    'Gives up after refund fails',
  );
  hasCause(
    'a run that passes after errors',
    refund([failing, failing, ['refund', items('x', 'y')]], { reward: 1 }),
    null,
  );
  hasCause('an ungraded run with a failed call', runRecord([failing, 'Sorry.']), null);

  it('counts a failed gate only where no grade decides', async () => {
    configure([{ name: 'short', kind: 'length', maxSteps: 1 }]);
    const faults = await faultsOf([figs(SOUND), figs(SOUND, UNGRADED), figs(MISREAD)]);
    assert.deepEqual(idsOf(faults), [
      ['Fails the gate "short"', ['1']],
      [UNKNOWN, ['2']],
    ]);
  });

  it('counts each failed trace once, in groups that do not depend on the order of the run', async () => {
    const kinds = [figs(SOUND), figs(SLIPPED), figs(MISREAD), figs(stuck), figs(SOUND, UNGRADED)];
    const sizes = ({ groups }: Faults) => groups.map(({ title, count }) => [title, count]);
    const picks = fc.array(fc.tuple(fc.nat(4), fc.constantFrom('a', 'b', '1', undefined)), { minLength: 1 });
    const property = fc.asyncProperty(picks, async (picked) => {
      const records = picked.map(([kind, id]) => ({ ...kinds[kind], id }));
      const faults = await faultsOf(records);
      const ids = faults.groups.flatMap((group) => group.ids);
      const failed = picked.filter(([kind]) => kind >= 1 && kind <= 3).length;
      assert.deepEqual([faults.failed, ids.length, new Set(ids).size], [failed, failed, failed]);
      assert.ok(faults.groups.every(({ count }, at) => count <= (faults.groups[at - 1]?.count ?? count)));
      assert.deepEqual(sizes(await faultsOf(records.toReversed())), sizes(faults));
    });
    await fc.assert(property, { seed: 21, numRuns: 25 });
  });

  it('tells apart the traces that share an id, in one file or two', async () => {
    const first = write('a.jsonl', [
      figs(SOUND, { id: 'q' }),
      figs(SLIPPED, { id: 'q' }),
      figs(SLIPPED, { id: 'r' }),
    ]);
    assert.deepEqual(idsOf(await engine.runs.faults(first)), [[SLIP, ['q (record 2)', 'r']]]);
    const files = ['b', 'c'].map((name) => ({ name, path: write(`${name}.jsonl`, [figs(SLIPPED)]) }));
    assert.deepEqual(idsOf(await engine.runs.faults(files)), [
      [SLIP, ['0 (b, record 1)', '0 (c, record 1)']],
    ]);
  });

  it('takes its examples from different problems', async () => {
    const records = ['a', 'a', 'a', 'b', 'c', 'd'].map((crate, id) =>
      figs(SLIPPED, { id, problem: `${PROBLEM} (${crate})` }),
    );
    const [{ examples }] = (await faultsOf(records)).groups;
    assert.deepEqual(
      examples.map(({ id }) => id),
      ['0', '3', '4'],
    );
    assert.deepEqual([examples[0].step, examples[0].message], [0, '6 * 14 is 84, not 86.']);
    assert.match(examples[0].directive, /^Have the model/);
  });

  it('takes no dismissed finding for a cause', async () => {
    const run = write('run.jsonl', [figs(SLIPPED), figs(SLIPPED, UNGRADED)]);
    await dismiss(run, (await engine.runs.trace(run, { record: 0, trace: 0 })).findings, [scratch.folder]);
    assert.deepEqual(idsOf(await engine.runs.faults(run)), [[UNKNOWN, ['0']]]);
    assert.deepEqual(idsOf(await engine.runs.faults(run, { showDismissed: true })), [[SLIP, ['0', '1']]]);
  });

  describe('in a comparison', () => {
    const runOf = (name: string, all: string[][], more = {}) =>
      write(
        name,
        all.map((steps, id) => figs(steps, { id, problem: `${PROBLEM} (${id})`, ...more })),
      );

    for (const [name, more] of [
      ['references', {}],
      ["the old run's references", UNGRADED],
    ] as const) {
      it(`grow and shrink, by ${name}`, async () => {
        const old = runOf('old.jsonl', [SLIPPED, SLIPPED, SLIPPED, SOUND, SLIPPED]);
        const { faults } = await engine.runs.compare(
          old,
          runOf('new.jsonl', [SOUND, SOUND, SLIPPED, MISREAD], more),
        );
        assert.deepEqual(
          faults.map(({ title, counts, difference }) => [title, counts, difference]),
          [
            [SLIP, { old: 3, new: 1 }, -0.5],
            [UNKNOWN, { old: 0, new: 1 }, 0.25],
          ],
        );
      });
    }

    it('are not hidden by a baseline', async () => {
      const [old, now] = [runOf('old.jsonl', [SOUND], UNGRADED), runOf('new.jsonl', [SLIPPED], UNGRADED)];
      await dismiss(now, (await engine.runs.trace(now, { record: 0, trace: 0 })).findings, [scratch.folder]);
      const { worse, faults } = await engine.runs.compare(old, now);
      assert.deepEqual([worse, faults.map(({ title }) => title)], [['0'], [SLIP]]);
      assert.deepEqual((await engine.runs.compare(old, now, { showDismissed: false })).worse, []);
    });
  });
});
