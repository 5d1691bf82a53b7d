import assert from 'node:assert/strict';
import path from 'node:path';
import type { Faults } from '../../server/src/adapters/library/index';
import { startCli } from '../cli/run-cli';
import { SLIPPED_STEPS, PROBLEM as PLUMS } from '../support/plums';
import { type Call, faulting, SCRIPTED_MODEL, type Script, type Scripted } from '../support/scripted-judge';
import { PROBLEM, STEPS, useJudge } from './support';

const SECRET = '70707';
const SIGN = 'Adds where it should subtract (judged-wrong)';
const UNNAMED = 'Takes a step that the judge finds wrong (judged-wrong)';

const pears = (id: string, more: object = {}) => ({
  id,
  problem: `${PROBLEM} (case ${id})`,
  steps: STEPS,
  reference: SECRET,
  ...more,
});
const isNaming = ({ prompt }: Call) => prompt.includes('Sort faults 1 to');
const kinds = (...entries: [name: unknown, faults: unknown][]) =>
  JSON.stringify({ kinds: entries.map(([name, faults]) => ({ name, faults })) });
/** Fails step 2 of every case but those called "sound", with a reason of its own for each. */
const judging =
  (naming: Script): Script =>
  (call) => {
    if (isNaming(call)) return naming(call);
    const id = /\(case (\w+)\)/.exec(call.prompt)?.[1];
    return faulting(id === 'sound' ? {} : { 2: { reason: `It adds in case ${id}.` } })(call);
  };
const allAs =
  (name: string): Script =>
  ({ prompt }) =>
    kinds([name, Array.from(prompt.matchAll(/<fault number="(\d+)"/g), ([, number]) => Number(number))]);
const idsOf = ({ groups }: Faults) => groups.map(({ title, ids }) => [title, ids.join()]);

describe("a run's faults, with a judge", () => {
  const judge = useJudge();
  const write = (records: object[], name = 'run.jsonl') =>
    judge.scratch.write(name, records.map((record) => `${JSON.stringify(record)}\n`).join(''));
  const faultsOf = (records: object[], naming: Script) =>
    judge.engine.runs.faults(write(records), { judge: judge.critic(judging(naming)) });

  it('asks only about traces that are ungraded or lack a proved cause, and never shows the reference', async () => {
    const faults = await faultsOf(
      [
        pears('wrong'),
        pears('right', { reference: '17' }),
        pears('ungraded', { reference: undefined }),
        pears('sound'),
        pears('cut', { finish_reason: 'length' }),
        { id: 'proved', problem: PLUMS, steps: SLIPPED_STEPS, reference: SECRET },
      ],
      allAs('adds where it should subtract.'),
    );
    assert.deepEqual(idsOf(faults), [
      [SIGN, 'wrong,ungraded'],
      ['Cut off before an answer', 'cut'],
      ['Miscalculates (false-equation)', 'proved'],
      ['No known cause', 'sound'],
    ]);
    assert.deepEqual([faults.traces, faults.failed, faults.usage?.calls, faults.problems], [6, 5, 4, []]);
    assert.match(faults.groups[3].examples[0].message, /passed every step/);
    assert.ok(judge.server.calls.every(({ body }) => !JSON.stringify(body).includes(SECRET)));
  });

  const replies: [string, string | Scripted, string[][], number][] = [
    [
      'repeats numbers',
      kinds(['A', [1, 1, 2]], ['B', [2, 3]]),
      [
        ['A (judged-wrong)', 'a,b'],
        ['B (judged-wrong)', 'c'],
      ],
      0,
    ],
    [
      'invents and omits some',
      kinds(['A', [0, '2', 9, null, [1]]], ['B', [4]]),
      [
        [UNNAMED, 'a,c'],
        ['A (judged-wrong)', 'b'],
      ],
      0,
    ],
    [
      'gives one name twice, or none',
      kinds(['Skips', [1]], ['SKIPS', [2]], [' ', [3]]),
      [
        ['Skips (judged-wrong)', 'a,b'],
        [UNNAMED, 'c'],
      ],
      0,
    ],
    [
      "takes another group's name",
      kinds(['No known cause', [1, 2, 3]]),
      [['No known cause (judged-wrong)', 'a,b,c']],
      0,
    ],
    ['answers in prose', 'They are all alike.', [[UNNAMED, 'a,b,c']], 1],
    ['refuses the call', { status: 400, text: 'No.' }, [[UNNAMED, 'a,b,c']], 1],
  ];
  for (const [name, reply, expected, problems] of replies) {
    it(`counts each trace once if the judge ${name}`, async () => {
      const faults = await faultsOf([pears('a'), pears('b'), pears('c')], () => reply);
      assert.deepEqual([idsOf(faults), faults.problems.length], [expected, problems]);
    });
  }

  it('keeps a trace whose critique fails, and says so', async () => {
    const script: Script = (call) =>
      call.prompt.includes('(case b)') ? { status: 400, text: 'No.' } : judging(allAs('A'))(call);
    const run = write([pears('a'), pears('b')]);
    const faults = await judge.engine.runs.faults(run, { judge: judge.critic(script) });
    assert.deepEqual(idsOf(faults), [
      ['A (judged-wrong)', 'a'],
      ['No known cause', 'b'],
    ]);
    assert.deepEqual([faults.critiques?.traces, faults.problems.map(({ line }) => line)], [1, [1]]);
  });

  it('asks about only the open samples of a record, within the cost that it states first', async () => {
    const responses = [STEPS.join('\n'), 'Ada gives 5 away, so 12 - 5 = 7.\nThe answer is 7.'];
    const run = write([{ problem: PROBLEM, responses, reference: '7' }]);
    const estimates: object[] = [];
    const faults = await judge.engine.runs.faults(run, {
      judge: judge.critic(judging(allAs('A'))),
      beforeCalls: (estimate) => void estimates.push({ ...estimate, made: judge.server.calls.length }),
    });
    assert.deepEqual([estimates, faults.usage?.calls], [[{ fewest: 1, most: 2, made: 0 }], 2]);
    assert.deepEqual([faults.traces, faults.failed], [2, 1]);
  });

  it('sorts many critiques in several calls, each of which is offered the kinds so far', async () => {
    const records = Array.from({ length: 30 }, (_, at) => pears(`n${at}`));
    const faults = await faultsOf(records, allAs('Adds where it should subtract'));
    assert.deepEqual(
      faults.groups.map(({ title, count }) => [title, count]),
      [[SIGN, 30]],
    );
    const offers = judge.server.calls
      .filter(isNaming)
      .map(({ prompt }) => prompt.includes('should subtract'));
    assert.deepEqual(offers, [false, true]);
  });

  it('keeps the names for the next run, and for a comparison that makes no call', async () => {
    const critic = judge.critic(judging(allAs('Adds where it should subtract')));
    const old = write([pears('a'), pears('b', { reference: '17' })], 'old.jsonl');
    const now = write([pears('a'), pears('b')], 'new.jsonl');
    const changes = async () =>
      (await judge.engine.runs.compare(now, now, { critiquesBy: critic })).faults.map(({ title, counts }) => [
        title,
        counts.new,
      ]);
    await judge.engine.runs.faults(old, { judge: critic });
    await judge.engine.runs.faults(now, { judge: critic });
    assert.match(judge.server.calls.at(-1)?.prompt ?? '', /<notes>\nAdds where/);
    const made = judge.server.calls.length;
    assert.deepEqual(await changes(), [[SIGN, 2]]);
    assert.deepEqual(idsOf(await judge.engine.runs.faults(now, { judge: critic })), [[SIGN, 'a,b']]);
    assert.equal(judge.server.calls.length, made);
  });

  it('does not take a run that no judge has read for one with fewer faults of a kind', async () => {
    const critic = judge.critic(judging(allAs('A')));
    const old = write([pears('a')], 'old.jsonl');
    await judge.engine.runs.faults(old, { judge: critic });
    const now = write([pears('a', { steps: STEPS.slice(1) })], 'new.jsonl');
    const { faults } = await judge.engine.runs.compare(old, now, { critiquesBy: critic });
    assert.deepEqual(
      faults.map(({ title, counts }) => [title, counts]),
      [['No known cause', { old: 1, new: 1 }]],
    );
  });

  it('is printed by the command line, after the cost, with no control code of the judge', async () => {
    judge.server.script = judging(allAs('Adds \u001b[2J wrongly'));
    const run = write([pears('a'), pears('b'), pears('right', { reference: '17' })]);
    const { status, stdout, stderr } = await startCli(
      ['faults', run, '--judge', SCRIPTED_MODEL, '--judge-url', judge.server.url],
      { STEPLINT_CACHE_DIR: path.join(judge.scratch.folder, 'cache'), STEPLINT_JUDGE_KEY: '' },
    ).ended;
    assert.equal(status, 0);
    assert.match(stderr, /^This takes about 2 to 3 calls[^]*The judge took 3 calls/);
    assert.match(stdout, /run\.jsonl:2 {2}id b {2}step 2 · answer 17 · expected 70707/);
    assert.match(stdout, /2 +100% {2}Adds \ufffd\[2J wrongly \(judged-wrong\)\n\n2 of 3 traces failed\./);
  });
});
