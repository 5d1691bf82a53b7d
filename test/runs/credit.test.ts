import assert from 'node:assert/strict';
import fc from 'fast-check';
import { Engine, type Credit, type CreditReport, type Scorer } from '../../server/src/adapters/library/index';
import { stretchesOf } from '../../server/src/protocol/credit-outline';
import { chanceOfSoFew, changeInterval, successRate } from '../../server/src/core/statistics/success-rate';
import { FIG_RUNS, FIGS, jsonLines, STEP } from '../support/figs';
import { useScratch } from '../support/scratch';

const NEVER_SCORES: Scorer = { id: 'none', score: () => assert.fail('Credit needs no scores.') };

const rounded = (value: number | null | undefined) =>
  typeof value === 'number' ? +value.toFixed(4) + 0 : value;

describe('credit', () => {
  const scratch = useScratch();
  const creditOf = (records: readonly object[]): Promise<Credit> =>
    new Engine({ model: NEVER_SCORES }).credit([scratch.write('run.jsonl', jsonLines(records))]);
  const run = (steps: string[], more: object = { reference: '75' }) => ({ problem: FIGS, steps, ...more });
  const figuresOf = ({ traces }: CreditReport) =>
    traces.map(({ steps }) =>
      steps.map(({ value, advantage, count }) => [rounded(value), rounded(advantage), count]),
    );

  // 2 of 6 are right: trays 2/5 (times 2/3 (right 2/2, slip 0/1), plus 0/2), guess 0/1.
  it('gives the values that were worked out on paper', async () => {
    const [trays, times, plus] = [
      [0.4, 0.0667, 5],
      [0.6667, 0.2667, 3],
      [0, -0.4, 2],
    ];
    const report = (await creditOf(FIG_RUNS)).toJSON();
    assert.deepEqual(
      report.traces.map(({ id }) => id),
      ['a', 'b', 'c', 'd', 'e', 'f'],
    );
    assert.deepEqual(figuresOf(report), [
      [trays, times, [1, 0.3333, 2]],
      [trays, plus, [0, 0, 2]],
      [trays, times, [1, 0.3333, 2]],
      [
        [0, -0.3333, 1],
        [0, 0, 1],
      ],
      [trays, times, [0, -0.6667, 1]],
      [trays, plus, [0, 0, 2]],
    ]);
  });

  // The tree of `trays` has mean 2/5 and deviation √0.3; all six have mean 1/3 and deviation √(4/15).
  it("gives each leaf Tree-GRPO's advantage within and across trees", async () => {
    const [a, b, , d] = [...(await creditOf(FIG_RUNS)).traces()].map(({ advantage }) =>
      Object.values(advantage!).map((value: number) => rounded(value)),
    );
    assert.deepEqual(a, [1.0954, 5, 1.291, 6, 2.3864]);
    assert.deepEqual(b, [-0.7303, 5, -0.6455, 6, -1.3758]);
    assert.deepEqual(d, [0, 1, -0.6455, 6, -0.6455]);
  });

  it('marks the fork, and says whether it is beyond chance', async () => {
    const few = FIG_RUNS.filter(({ id }) => id !== 'e');
    const [small] = (await creditOf(few)).groups;
    assert.deepEqual([small!.fork!.trace, small!.fork!.step, small!.fork!.isClear], ['b', 1, false]);
    assert.match(
      small!.summary,
      /step 2: 0 of 2 right with it, against 2 of 2 right without it\..*may be chance/,
    );
    const [large] = (await creditOf([...few, ...few, ...few])).groups;
    // One way in C(12, 6), chosen from four branches.
    assert.equal(rounded(large!.fork!.pValue), rounded(4 / 924));
    assert.match(large!.summary, /^Runs go wrong at step 2/);
  });

  it('takes the branch that costs most for the fork, but not a slight gap', async () => {
    assert.equal((await creditOf(FIG_RUNS)).groups[0]!.fork!.text, STEP.plus);
    const after = (first: string, right: number) =>
      Array.from({ length: 10 }, (_, at) => ({ problem: FIGS, steps: [first], correct: at < right }));
    assert.equal((await creditOf([...after('Go on.', 5), ...after('Go back.', 4)])).groups[0]!.fork, null);
  });

  it('accuses no step where runs share none', async () => {
    const [group] = (await creditOf([FIG_RUNS[0]!, FIG_RUNS[3]!])).groups;
    assert.equal(group!.fork, null);
    assert.match(group!.summary, /Rollouts can find the step/);
  });

  it('gives a lone sample its own outcome and no advantage', async () => {
    const report = (await creditOf([run([STEP.times, STEP.right])])).toJSON();
    assert.deepEqual(figuresOf(report), [
      [
        [1, 0, 1],
        [1, 0, 1],
      ],
    ]);
    assert.equal(report.traces[0]!.advantage!.total, 0);
  });

  it('counts a trace that is a prefix of another up to its own end', async () => {
    const credit = await creditOf([run([STEP.slip]), run([STEP.slip, 'No, it is \\boxed{75}.'])]);
    assert.deepEqual(figuresOf(credit.toJSON()), [
      [[0.5, 0, 2]],
      [
        [0.5, 0, 2],
        [1, 0.5, 1],
      ],
    ]);
    assert.deepEqual(
      credit.tree(0).nodes.map(({ leaves }) => leaves.map(({ id }) => id)),
      [['0'], ['1']],
    );
  });

  it('counts a cut-off run as wrong, and one of unknown outcome not at all', async () => {
    const report = (
      await creditOf([
        run([STEP.times, STEP.right]),
        run([STEP.times, 'Then'], { reference: '75', finish_reason: 'length' }),
        run([STEP.times, STEP.slip], {}),
      ])
    ).toJSON();
    assert.deepEqual(figuresOf(report)[2], [
      [0.5, 0, 2],
      [null, null, 0],
    ]);
    assert.deepEqual([report.traces[2]!.advantage, report.groups[0]!.unknown], [null, 1]);
  });

  it('gives no value where nothing can be graded, even to a cut-off run', async () => {
    const report = (
      await creditOf([run([STEP.right], {}), run([STEP.times], { finish_reason: 'length' })])
    ).toJSON();
    assert.deepEqual(figuresOf(report), [[[null, null, 0]], [[null, null, 0]]]);
  });

  it('merges steps that differ in white space, but not those of other problems or prefixes', async () => {
    const report = (
      await creditOf([
        run([STEP.times, STEP.right]),
        { ...run([STEP.times, STEP.slip]), problem: 'How many figs?' },
        run([` ${STEP.times.replace(' ', '\r\n')}`, STEP.slip]),
        run([STEP.plus, STEP.right]),
      ])
    ).toJSON();
    assert.deepEqual(
      report.traces.map(({ group, steps }) => [group, ...steps.map(({ count }) => count)]),
      [
        [0, 2, 1],
        [1, 1, 1],
        [0, 2, 1],
        [0, 1, 1],
      ],
    );
  });

  it('keeps problems apart whose text is equal and whose context differs', async () => {
    const chat = (...before: [role: string, content: string][]) => ({
      messages: [...before, ['user', FIGS], ['assistant', `${STEP.times}\n\n${STEP.right}`]].map(
        ([role, content]) => ({ role, content }),
      ),
      reference: '75',
    });
    const contexts = [
      ['a passage', (text: string) => ({ ...FIG_RUNS[0], context: text })],
      ['a system prompt', (text: string) => chat(['system', text])],
      ['an earlier reply', (text: string) => chat(['user', 'What is in a crate?'], ['assistant', text])],
    ] as const;
    for (const [name, recordWith] of contexts) {
      const { groups } = await creditOf(['Figs.', 'Dates.', ' Figs. '].map(recordWith));
      assert.deepEqual(
        groups.map(({ count }) => count),
        [2, 1],
        name,
      );
    }
  });

  it('pairs the best sibling with each worse one, after their shared prefix', async () => {
    const credit = await creditOf(FIG_RUNS);
    assert.deepEqual(
      [...credit.pairs()].map(({ prompt, chosen, rejected }) => [prompt, chosen, rejected]),
      [
        [`${FIGS}\n\n`, STEP.trays, STEP.guess],
        [`${FIGS}\n\n${STEP.trays}\n\n`, STEP.times, STEP.plus],
        [`${FIGS}\n\n${STEP.trays}\n\n${STEP.times}\n\n`, STEP.right, STEP.slip],
      ],
    );
    assert.deepEqual(
      [...credit.pairs(2)].map(({ rejected }) => rejected),
      [STEP.plus],
    );
  });

  it('puts the system prompt and the passages in the prompt of a pair', async () => {
    const given = { system: 'Be brief.', contexts: ['A tray holds 14 figs.'] };
    const credit = await creditOf(FIG_RUNS.map((each) => ({ ...each, ...given })));
    assert.equal([...credit.pairs()][0]?.prompt, `Be brief.\n\nA tray holds 14 figs.\n\n${FIGS}\n\n`);
  });

  it('agrees with counting prefixes directly', async () => {
    const sample = fc.record({
      steps: fc.array(fc.constantFrom('Go on.', 'Go back.'), { minLength: 1, maxLength: 4 }),
      correct: fc.boolean(),
    });
    const property = fc.asyncProperty(fc.array(sample, { minLength: 1, maxLength: 12 }), async (samples) => {
      const { traces } = (await creditOf(samples.map((each) => ({ problem: FIGS, ...each })))).toJSON();
      for (const [index, { steps }] of samples.entries()) {
        const valueOf = (length: number) => {
          const sharing = samples.filter((other) =>
            steps.slice(0, length).every((text, at) => other.steps[at] === text),
          );
          return sharing.filter(({ correct }) => correct).length / sharing.length;
        };
        assert.deepEqual(
          traces[index]!.steps.map(({ value, advantage }) => [value, advantage]),
          steps.map((_, step) => [valueOf(step + 1), valueOf(step + 1) - valueOf(step)]),
        );
      }
    });
    await fc.assert(property, { seed: 9, numRuns: 30 });
  });

  it('draws a trace of 20,000 steps as one stretch', async () => {
    const steps = Array.from({ length: 20_000 }, (_, step) => `Count ${step}.`);
    const { nodes } = (await creditOf([run(steps)])).tree(0);
    assert.deepEqual([nodes.length, stretchesOf(nodes).length], [20_000, 1]);
  });

  describe('of a tree that a file holds', () => {
    const leaves = [{ text: STEP.right }, { text: STEP.slip }];
    const nested = {
      text: STEP.trays,
      children: [{ text: STEP.times, children: leaves }, { text: STEP.few }],
    };
    const listed = [
      { id: 'r', parent: null, step: STEP.trays },
      { id: 'x', parent: 't', step: STEP.right },
      { id: 't', parent: 'r', step: STEP.times },
      { id: 'y', parent: 't', step: STEP.slip },
      { id: 'z', parent: 'r', step: STEP.few },
    ];
    const shapes = {
      nested: { tree: nested },
      'nested under the record': { children: [nested] },
      'nested under a root that repeats the problem': { root: { text: FIGS, children: [nested] } },
      'listed with parents': { nodes: listed },
      'numbered by step': { nodes: listed.map((node) => ({ ...node, step: 1, text: node.step })) },
      'keyed by id': { tree: { nodes: Object.fromEntries(listed.map(({ id, ...node }) => [id, node])) } },
    };
    for (const [name, shape] of Object.entries(shapes)) {
      it(`reads one that is ${name}`, async () => {
        const file = scratch.write(
          'tree.json',
          JSON.stringify({ ...shape, id: 'q', question: FIGS, answer: '75' }, null, 1),
        );
        const { traces, problems } = (await new Engine().credit([file])).toJSON();
        assert.deepEqual(problems, []);
        assert.deepEqual(
          traces.map(({ id, steps }) => [id, ...steps.map(({ value }) => rounded(value))]),
          [
            ['q#0', 0.3333, 0.5, 1],
            ['q#1', 0.3333, 0.5, 0],
            ['q#2', 0.3333, 0],
          ],
        );
      });
    }

    it("takes the leaves' rewards, and each record as one tree", async () => {
      const tree = (...rewards: number[]) => ({
        problem: FIGS,
        children: rewards.map((reward, at) => ({ text: `Search ${'more '.repeat(at)}pages.`, reward })),
      });
      const traces = [...(await creditOf([tree(1, 0), tree(-1, 0)])).traces()];
      assert.deepEqual(
        traces.map(({ advantage }) => [rounded(advantage!.within), advantage!.across]),
        [
          [0.7071, 1.5],
          [-0.7071, -0.5],
          [0, -0.5],
          [0, -0.5],
        ],
      );
    });

    it('leaves a shared step as it is when fixing, and corrects one that is not', async () => {
      const children = [{ text: 'Then 2 + 2 = 5.' }, { text: 'Then 3 + 3 = 6.' }];
      const tree = JSON.stringify({ problem: FIGS, children: [{ text: 'First, 6 * 14 = 86.', children }] });
      assert.equal(
        (await new Engine().fixText(tree, { unsafeFixes: true })).text,
        tree.replace('= 5', '= 4'),
      );
    });

    it('names what is wrong with a broken one, and reads on', async () => {
      const broken = (...nodes: [string, string][]) => ({
        problem: FIGS,
        nodes: nodes.map(([id, parent]) => ({ id, parent, text: 'Go.' })),
      });
      const credit = await creditOf([
        broken(['a', 'b'], ['b', 'a']),
        broken(['a', 'q']),
        broken(['a', ''], ['a', 'a']),
        FIG_RUNS[0]!,
      ]);
      assert.deepEqual(
        credit.problems.map(({ line, message }) => [line, message]),
        [
          [0, "This tree's parents go round in a circle."],
          [1, 'This tree has no node "q".'],
          [2, 'Two nodes of this tree have the id "a".'],
        ],
      );
      assert.equal(credit.groups[0]!.count, 1);
    });
  });
});

describe('success rates', () => {
  // Newcombe (1998), example (a): 56/70 against 48/80.
  it("match Newcombe's worked interval", () => {
    const { low, high } = changeInterval(successRate(48, 80), successRate(56, 70))!;
    assert.deepEqual([rounded(low), rounded(high)], [0.0524, 0.3339]);
  });

  it("match Fisher's tea tasting", () => {
    assert.equal(rounded(chanceOfSoFew(successRate(1, 4), successRate(3, 4))), rounded(17 / 70));
  });
});
