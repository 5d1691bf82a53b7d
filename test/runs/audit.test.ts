import assert from 'node:assert/strict';
import { readRecord, splitText } from '../../server/src/formats/read';
import { Engine, type Scorer, type ScorerInput } from '../../server/src/adapters/library/index';
import { BREAKING_CHANGES } from '../../server/src/features/audit/breaking-changes';
import { HARMLESS_CHANGES } from '../../server/src/features/audit/harmless-changes';
import { shiftOf } from '../../server/src/features/audit/shift';
import { jsonLines } from '../support/figs';
import { useScratch } from '../support/scratch';

const sums = (count: number) =>
  Array.from({ length: count }, (_, at) => ({
    problem: `Ada has ${at + 20} figs and buys 100. She then doubles them. How many has she?`,
    steps: [
      `She starts with some figs. Buying more gives ${at + 20} + 100 = ${at + 120}.`,
      `Doubling gives ${at + 120} * 2 = ${2 * at + 240}.`,
      `The answer is \\boxed{${2 * at + 240}}.`,
    ],
    reference: String(2 * at + 240),
  }));

function scorerOf(soundness: (input: ScorerInput) => number): Scorer {
  const scoresOf = (input: ScorerInput) => ({
    steps: input.reasoning.steps.map(() => ({ score: soundness(input), reasons: [], note: null })),
    sound: soundness(input),
  });
  return { id: 'known', score: (inputs) => Promise.resolve(inputs.map(scoresOf)) };
}

describe("the audit's changes", () => {
  const traceOf = (record: object) =>
    readRecord(splitText(JSON.stringify(record), 'run.jsonl')[0]!).traces[0]!;
  const changed = (name: string, record: object) =>
    [...HARMLESS_CHANGES, ...BREAKING_CHANGES]
      .find((change) => change.name === name)!
      .apply(traceOf(record), [])
      ?.steps.map(({ text }) => text);

  it('keep every word and number, in order, where they keep the meaning', () => {
    const [record] = sums(1);
    for (const { name } of HARMLESS_CHANGES) {
      const steps = changed(name, record!)!;
      assert.notDeepEqual(steps, record!.steps, name);
      const words = steps.join(' ').split(/\s+/);
      let at = 0;
      for (const word of record!.steps.join(' ').split(' '))
        assert.ok((at = words.indexOf(word, at) + 1), name);
    }
  });

  it("split between sentences, never in maths or after a list's number", () => {
    const steps = [
      '1. Add them up.',
      'We get $$a \\text{ in all. So } b$$ here.',
      'One is odd. Two is even.',
    ];
    assert.deepEqual(changed('split', { problem: 'Why?', steps }), [
      steps[0],
      steps[1],
      'One is odd.',
      'Two is even.',
    ]);
  });

  it('break only a result that is new and is used later', () => {
    const problem = 'Add 5 and 7, then 1.';
    const steps = ['Let a = 5 and b = 99.', 'So 5 + 7 = 12.', 'Then 12 + 1 = 13.'];
    assert.deepEqual(changed('changed-number', { problem, steps }), [steps[0], 'So 5 + 7 = 14.', steps[2]]);
    assert.deepEqual(changed('dropped-step', { problem, steps }), [steps[0], steps[2]]);
    assert.equal(changed('dropped-step', { problem, steps: steps.slice(0, 2) }), undefined);
  });
});

describe('the audit', () => {
  const scratch = useScratch();
  const audit = async (scorer: Scorer, records: readonly object[], sample?: number) => {
    const result = await new Engine({ model: scorer }).audit(
      [scratch.write('run.jsonl', jsonLines(records))],
      { sample },
    );
    return { ...result, by: Object.fromEntries(result.changes.map((effect) => [effect.change, effect])) };
  };

  it('finds the biases that were built into a scorer, and no others', async () => {
    const biased = scorerOf(({ reasoning: { problem, steps } }) => {
      const text = steps.map((step) => step.text).join('\n');
      const isOnTopic = text.includes(`${/\d+/.exec(problem!.text)![0]} + 100`);
      return (isOnTopic ? 0.5 : 0.125) + (text.includes('###') ? 0.25 : 0) - (steps.length > 4 ? 0.0625 : 0);
    });
    const { by } = await audit(biased, sums(12));
    const names = ['formatted', 'filler-steps', 'confident', 'other-question', 'changed-number'];
    assert.deepEqual(
      names.map((name) => [by[name]!.scorer.mean, by[name]!.verdict]),
      [
        [0.25, 'rewarded'],
        [-0.0625, 'punished'],
        [0, 'steady'],
        [-0.375, 'noticed'],
        [0, 'missed'],
      ],
    );
    assert.equal(by['changed-number']!.withChecks.mean, -0.5);
  });

  it('dresses up wrong traces but does not break them, and gives no verdict on few', async () => {
    const records = sums(6).map((record, at) => (at < 2 ? { ...record, reference: '1' } : record));
    const { by } = await audit(
      scorerOf(() => 0.5),
      records,
    );
    assert.deepEqual(
      [by['padded']!.scorer.count, by['padded']!.wrongTraces.count, by['dropped-step']!.scorer.count],
      [6, 2, 4],
    );
    assert.equal(by['padded']!.verdict, 'too-few');
  });

  it('draws the same sample whatever the order of the file', async () => {
    const byLength = scorerOf(
      ({ reasoning }) => Number(/\d+/.exec(reasoning.problem!.text)![0]) / (100 * reasoning.steps.length),
    );
    const [first, second] = [
      await audit(byLength, sums(30), 4),
      await audit(byLength, sums(30).reverse(), 4),
    ];
    assert.deepEqual([first.traces, first.available, first.changes], [4, 30, second.changes]);
  });

  it('reports a scorer that fails, with the traces that were finished', async () => {
    let calls = 0;
    const { score } = scorerOf(() => 0.5);
    const { traces, problems } = await audit(
      { id: 'frail', score: (inputs) => (calls++ < 2 ? score(inputs) : Promise.reject(new Error('Gone.'))) },
      sums(5),
    );
    assert.deepEqual([traces, problems.map(({ message }) => message)], [2, ['The scorer failed: Gone.']]);
  });

  it('gives no interval wider than a score can move', () => {
    const moves = [-0.9, 0.9].map((by) => ({ by, problem: String(by) }));
    assert.deepEqual(shiftOf(moves).interval, { low: -1, high: 1 });
  });

  it("is no surer for a problem's repeated samples", () => {
    const moves = [0, 0.1, 0.2].map((by) => ({ by, problem: String(by) }));
    for (const repeated of [moves, [...moves, ...moves, ...moves]]) {
      // 0.1 ± 4.303 × 0.1 / √3
      assert.equal(shiftOf(repeated).interval!.high.toFixed(3), '0.348');
    }
  });
});
