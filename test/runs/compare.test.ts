import assert from 'node:assert/strict';
import { meanInterval, shareChangeInterval, shareInterval } from '../../server/src/core/statistics/intervals';
import { isWorseBeyondNoise } from '../../server/src/features/compare/compare';
import { PROBLEM, SLIPPED_STEPS, SOUND_STEPS } from '../support/plums';
import { sampleOf, useRuns } from './support';

/** Its reference is 1. */
function attempt(
  id: string | undefined,
  problem: string | undefined,
  answer: string | null,
  more: object = {},
) {
  return sampleOf(id, answer, 0.9, { problem, reference: '1', ...more });
}

describe('comparing runs', () => {
  const { engine, write } = useRuns();
  const compare = (before: object[], after: object[]) =>
    engine.runs.compare([write('old.jsonl', before)], [write('new.jsonl', after)]);
  const lists = async (before: object[], after: object[]) => {
    const { worse, better, unmatched } = await compare(before, after);
    return { worse, better, unmatched };
  };

  it('joins by id in any order, and lists what has no partner', async () => {
    assert.deepEqual(
      await lists(
        [
          attempt('a', 'A?', '1'),
          attempt('b', 'B?', '2'),
          attempt('c', 'C?', '1'),
          attempt('gone', 'G?', '1'),
        ],
        [
          attempt('fresh', 'F?', '1'),
          attempt('c', 'C?', '1.0'),
          attempt('b', 'B?', '1'),
          attempt('a', 'A?', null),
        ],
      ),
      { worse: ['a'], better: ['b'], unmatched: ['gone', 'fresh'] },
    );
  });

  it('joins records without ids by problem, though their positions are their ids', async () => {
    const { pairs, worse, better } = await compare(
      [attempt(undefined, 'Is it A?', '1'), attempt(undefined, 'B?', '2')],
      [attempt(undefined, 'B?', '2'), attempt(undefined, ' Is  it\r\nA?', '1')],
    );
    assert.deepEqual([worse, better], [[], []]);
    assert.deepEqual(
      pairs.map((pair) => [pair.old.id, pair.new.id, pair.joinedBy]),
      [
        ['1', '0', 'problem'],
        ['0', '1', 'problem'],
      ],
    );
  });

  it('never joins on a position, not even against an id that looks like one', async () => {
    for (const id of [undefined, '0']) {
      const { pairs, unpaired, problems } = await compare(
        [attempt(undefined, 'A?', '1')],
        [attempt(id, 'B?', '2')],
      );
      assert.deepEqual([pairs.length, unpaired.length], [0, 2]);
      assert.match(problems[0]?.message ?? '', /nothing was compared/);
    }
  });

  it('follows the problem where ids are row numbers of a shuffled file', async () => {
    assert.deepEqual(
      await lists(
        [attempt('0', 'A?', '1'), attempt('1', 'B?', '2')],
        [attempt('0', 'B?', '2'), attempt('1', 'A?', '1')],
      ),
      { worse: [], better: [], unmatched: [] },
    );
  });

  it('joins an id whose problem was reworded and says so, unless the reference differs too', async () => {
    const { pairs, unpaired } = await compare(
      [attempt('a', 'A?', '1'), attempt('b', 'B?', '1')],
      [attempt('a', 'A? Think step by step.', '2'), attempt('b', 'Z?', '2', { reference: '7' })],
    );
    assert.deepEqual(
      pairs.map(({ id, change, problemDiffers }) => [id, change, problemDiffers]),
      [['a', 'worse', true]],
    );
    assert.deepEqual(
      unpaired.map(({ id, run }) => [id, run]),
      [
        ['b', 'old'],
        ['b', 'new'],
      ],
    );
    assert.match(unpaired[0]?.reason ?? '', /belongs to another problem/);
  });

  it('joins one question by its passage, and across a change of examples', async () => {
    const read = (context: string, answer: string) => attempt(undefined, 'How many?', answer, { context });
    assert.deepEqual(
      await lists([read('Figs.', '1'), read('Pears.', '2')], [read('Pears.', '1'), read('Figs.', '2')]),
      { worse: ['1'], better: ['0'], unmatched: [] },
    );
    assert.deepEqual((await lists([read('An example.', '1')], [read('Two examples.', '2')])).worse, ['0']);
  });

  it('compares two fields of one file', async () => {
    const file = write('both.jsonl', [
      { id: 'a', problem: 'A?', reference: '1', v1: 'Answer: 1', v2: 'Answer: 2' },
    ]);
    const { worse } = await engine.runs.compare([file], [file], {
      map: { response: 'v1' },
      newMap: { response: 'v2' },
    });
    assert.deepEqual(worse, ['a']);
  });

  it('pools the samples of a repeated id, and shows a right one beside a wrong one', async () => {
    const samples = (...answers: string[]) => answers.map((answer) => attempt('a', 'A?', answer));
    assert.equal((await compare(samples('1', '2'), samples('2', '3', '1', '1'))).pairs[0]?.change, 'same');
    const [pair] = (await compare(samples('2', '1', '1'), samples('1', '3'))).pairs;
    assert.deepEqual(
      [pair?.change, pair?.samples, pair?.old.answer, pair?.new.answer],
      ['worse', { old: { count: 3, good: 2 }, new: { count: 2, good: 1 } }, '1', '3'],
    );
  });

  it("pools a record's list of samples, but keeps its named fields apart", async () => {
    const [right, wrong] = ['1', '2'].map((answer) => `It is 3 - 2 = 1.\n\nSo \\boxed{${answer}}.`);
    const record = (fields: object) => [{ id: 'a', problem: 'A?', reference: '1', ...fields }];
    assert.deepEqual(
      await lists(record({ responses: [right, wrong] }), record({ responses: [wrong, right] })),
      {
        worse: [],
        better: [],
        unmatched: [],
      },
    );
    assert.deepEqual(
      await lists(
        record({ plain: { response: right }, cot: { response: wrong } }),
        record({ cot: { response: right }, plain: { response: wrong } }),
      ),
      { worse: ['a#1'], better: ['a#0'], unmatched: [] },
    );
  });

  it('goes by proved errors without references, and finds the step where a pair parts', async () => {
    const record = (id: string, steps: string[], more = {}) => ({
      id,
      problem: `${PROBLEM} (${id})`,
      steps,
      ...more,
    });
    const { worse, better, pairs, changes, errorKinds } = await compare(
      [
        record('a', SOUND_STEPS),
        record('b', SLIPPED_STEPS),
        record('c', SLIPPED_STEPS),
        record('d', SOUND_STEPS),
      ],
      [
        record('a', SLIPPED_STEPS),
        record('b', SOUND_STEPS),
        record('c', SLIPPED_STEPS.slice(0, 1), { finish_reason: 'length' }),
        record(
          'd',
          SOUND_STEPS.map((step) => step.replace(' ', '  ')),
        ),
      ],
    );
    assert.deepEqual([worse, better, changes.accuracy], [['a'], ['b'], null]);
    assert.deepEqual(
      pairs.map(({ id, partsAt }) => [id, partsAt]),
      [
        ['a', 1],
        ['b', 1],
        ['c', 1],
        ['d', null],
      ],
    );
    assert.deepEqual(
      errorKinds.map((kind) => [kind.rule, kind.old, kind.new]),
      [['false-equation', 0.5, 0.25]],
    );
    assert.equal(changes.cutOff?.difference, 0.25);
  });

  it("lends one run's references to the other", async () => {
    const bare = { reference: undefined };
    assert.deepEqual(
      await lists(
        [attempt('a', 'A?', '1'), attempt('b', 'B?', '1')],
        [attempt('a', 'A?', '\\frac{2}{2}', bare), attempt('b', 'B?', '2', bare)],
      ),
      { worse: ['b'], better: [], unmatched: [] },
    );
  });

  it('counts a problem once in the interval, however many samples it has', async () => {
    const run = (answer: string, problemOf: (index: number) => string) =>
      Array.from({ length: 12 }, (_, index) => attempt(`s${index}`, problemOf(index), answer));
    const change = (problemOf: (index: number) => string) =>
      compare(run('1', problemOf), run('2', problemOf));
    const [twelve, two] = [await change((index) => `P${index}?`), await change((index) => `P${index % 2}?`)];
    assert.deepEqual(
      [twelve, two].map(({ changes }) => [changes.accuracy?.difference, changes.accuracy?.problemCount]),
      [
        [-1, 12],
        [-1, 2],
      ],
    );
    assert.deepEqual([twelve, two].map(isWorseBeyondNoise), [true, false]);
  });

  it('reads one trace of a pair again, and says if it is gone', async () => {
    const file = write('run.jsonl', [attempt('a', 'A?', '1'), attempt('b', 'B?', '2')]);
    assert.equal((await engine.runs.trace(file, { record: 1, trace: 0 })).problem, 'B?');
    await assert.rejects(engine.runs.trace(file, { record: 2, trace: 0 }), /has changed/);
  });
});

describe('intervals', () => {
  const rounded = (interval: object | null) =>
    interval && Object.values(interval).map((value: number) => value.toFixed(3));

  it("agree with SciPy's for a share and for a mean", () => {
    assert.deepEqual(rounded(shareInterval(0.8, 10)), ['0.490', '0.943']);
    assert.deepEqual(rounded(meanInterval([1, 2, 4])), ['-1.461', '6.128']);
    assert.deepEqual(rounded(meanInterval([1, 2, 4, 8, 9, 12])), ['1.450', '10.550']);
    assert.deepEqual(rounded(meanInterval([1, 2, 3, 4, 5, 6, 7, 8, 9, 10])), ['3.334', '7.666']);
  });

  it('leave room for doubt when few problems show no change, and give none for one', () => {
    assert.deepEqual(rounded(shareChangeInterval(Array<number>(10).fill(0))), ['-0.231', '0.231']);
    assert.deepEqual([shareChangeInterval([1]), meanInterval([1])], [null, null]);
  });
});
