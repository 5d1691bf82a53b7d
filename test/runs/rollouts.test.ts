import assert from 'node:assert/strict';
import {
  Engine,
  openAiBackend,
  type CriticOptions,
  type RolloutOptions,
} from '../../server/src/adapters/library/index';
import { rolloutLabels } from '../../server/src/protocol/rollouts';
import { useScratch } from '../support/scratch';
import { SCRIPTED_MODEL, startScriptedJudge, type ScriptedJudge } from '../support/scripted-judge';
import { policyWith, prefixOf, REFERENCE, walk } from '../support/scripted-policy';

describe('rollouts against a loopback policy', () => {
  const scratch = useScratch();
  let policy: ScriptedJudge;
  beforeEach(async () => (policy = await startScriptedJudge(policyWith(() => 1))));
  afterEach(() => policy.close());

  const rolloutsWith = (options: CriticOptions = {}) =>
    new Engine().critic(openAiBackend({ url: policy.url, model: SCRIPTED_MODEL }), {
      cacheFolder: null,
      retryDelayMs: 1,
      ...options,
    }).rollouts;
  const targetOf = (record: object) => ({ file: 'run.jsonl', text: JSON.stringify(record) });
  const roll = (record: object, options: RolloutOptions = {}, limits: CriticOptions = {}) =>
    rolloutsWith(limits).run(targetOf(record), options);
  const planted = (step: number) => policyWith((length) => (length <= step ? 0.8 : 0));

  it('recover known success rates, and give hard, soft and relative labels', async () => {
    const rates = [0.5, 0.9, 0.3, 0];
    policy.script = policyWith((length) => rates[length]!);
    const { start, steps, deadEnd } = await roll(walk(3), { rollouts: 100, allSteps: true });
    for (const [length, probe] of [start, ...steps.map(({ soft }) => soft)].entries()) {
      const { low, high } = probe!.interval!;
      assert.ok(
        low - 1e-9 <= rates[length]! && rates[length]! <= high && high - low < 0.2,
        `${length}: ${low} to ${high}`,
      );
    }
    assert.deepEqual(
      steps.map(({ hard, relative }) => [hard, relative!.keepsChance]),
      [
        [true, true],
        [true, false],
        [false, false],
      ],
    );
    const { low, high } = steps[1]!.relative!.interval;
    assert.ok(low < -0.6 && -0.6 < high && high < 0);
    assert.equal(deadEnd, 2);
  });

  for (const [length, errors] of [
    [1, [0]],
    [6, [0, 1, 2, 3, 4, 5]],
    [64, [0, 17, 63]],
  ] as const) {
    it(`find an error planted among ${length} steps in about log2 probes, within the stated cost`, async () => {
      const { fewest, most } = await rolloutsWith().estimate(targetOf(walk(length)), { rollouts: 4 });
      for (const error of errors) {
        policy.script = planted(error);
        const { deadEnd, probes, usage, summary } = await roll(walk(length), { rollouts: 4 });
        assert.equal(deadEnd, error);
        assert.ok(probes <= Math.log2(length + 1) + 1, `${probes} probes`);
        assert.ok(fewest <= usage.calls && usage.calls <= most && usage.calls === 4 * probes);
        assert.match(summary, new RegExp(`^Step ${error + 1} leads nowhere: 0 of 4 right`));
      }
    });
  }

  it('blame no step if the policy never succeeds, always does, or the trace is right', async () => {
    assert.match((await roll(walk(4))).summary, /even after the last step/);
    policy.script = policyWith(() => 0);
    const hopeless = await roll(walk(4));
    assert.deepEqual([hopeless.deadEnd, rolloutLabels(hopeless).filter(({ label }) => label)], [null, []]);
    assert.match(hopeless.summary, /even from the bare problem/);
    const right = await roll(walk(4, { reference: '7' }));
    assert.deepEqual([right.deadEnd, right.usage.calls], [null, 0]);
  });

  it('doubt a dead end that follows a rare success, and pass over an unlucky prefix', async () => {
    policy.script = (call) =>
      `\\boxed{${[0, 2].includes(prefixOf(call)) && call.body['seed'] === 0 ? REFERENCE : 1}}`;
    const { deadEnd, summary } = await roll(walk(4), { allSteps: true });
    assert.equal(deadEnd, 2);
    assert.match(summary, /may be chance/);
  });

  it('label the steps up to the dead end, and none after it', async () => {
    policy.script = planted(2);
    const labels = rolloutLabels(await roll(walk(5)));
    assert.deepEqual(
      labels.map(({ label }) => label),
      ['correct', 'correct', 'incorrect', null, null],
    );
  });

  it('grade against the majority where there is no reference, or say why they cannot', async () => {
    policy.script = planted(1);
    const { target, deadEnd, summary } = await roll(walk(4, {}));
    assert.deepEqual([target, deadEnd], [{ answer: REFERENCE, basis: 'majority' }, 1]);
    assert.match(summary, /policy's majority, 42/);
    assert.equal((await roll(walk(4, { model_answer: REFERENCE }), { allSteps: true })).deadEnd, null);
    assert.match(
      (await roll(walk(4, { model_answer: REFERENCE, correct: false }))).failure!,
      /log marks as wrong/,
    );
    policy.script = policyWith(() => 0);
    assert.match((await roll(walk(4, {}))).failure!, /no majority/);
  });

  it('show the policy neither the reference nor a later step, and can prefill its turn', async () => {
    await roll(walk(3), { rollouts: 1, allSteps: true, prefill: true });
    assert.deepEqual(policy.calls.map(prefixOf), [0, 1, 2, 3]);
    assert.ok(
      policy.calls.every(({ prompt, body }) => !prompt.includes(REFERENCE) && body['temperature'] === 0.7),
    );
    const { body } = policy.calls[1]!;
    assert.deepEqual(
      [body.messages.at(-1), body['continue_final_message']],
      [{ role: 'assistant', content: 'Take stride 1.\n\n' }, true],
    );
  });

  it('let a stated answer stand if the policy adds nothing, but not a passing value', async () => {
    policy.script = () => '';
    const record = { ...walk(0), steps: ['So far, 6 * 7 = 42.', 'The answer is \\boxed{42}.'] };
    const { steps } = await roll(record, { rollouts: 1, allSteps: true });
    assert.deepEqual(
      steps.map(({ hard }) => hard),
      [false, true],
    );
  });

  it('count a cut-off continuation as wrong, ask for it once, and again with more tokens', async () => {
    policy.script = () => ({ text: `\\boxed{${REFERENCE}} or`, finishReason: 'length' });
    const limits = { cacheFolder: scratch.folder, maxTokens: 9 };
    const first = await roll(walk(1), { rollouts: 2 }, limits);
    assert.deepEqual([first.start!.right, first.start!.cutOff, first.usage.calls], [0, 2, 4]);
    assert.match(first.summary, /cut off/);
    const second = await roll(walk(1), { rollouts: 2 }, limits);
    assert.deepEqual([second.start, second.usage.calls], [first.start, 0]);
    assert.equal((await roll(walk(1), { rollouts: 2 }, { ...limits, maxTokens: 99 })).usage.cached, 0);
  });

  it('can be cancelled, and resume from the cache', async () => {
    const cancellation = new AbortController();
    const limits = { cacheFolder: scratch.folder, concurrency: 1 };
    policy.script = (call) => {
      if (call.index === 10) cancellation.abort();
      return planted(4)(call);
    };
    const cancelled = await roll(walk(7), { signal: cancellation.signal }, limits);
    assert.deepEqual(
      [cancelled.failure, cancelled.deadEnd, cancelled.probes, policy.calls.length],
      ['Cancelled.', null, 1, 11],
    );
    const resumed = await roll(walk(7), {}, limits);
    assert.deepEqual([resumed.deadEnd, resumed.usage.cached, resumed.usage.calls], [4, 10, 14]);
  });

  it('retry a busy server, and never count a failed call as a wrong answer', async () => {
    policy.script = (call) => (call.index === 0 ? { status: 503, text: 'Busy.' } : planted(1)(call));
    assert.equal((await roll(walk(3))).deadEnd, 1);
    policy.script = (call) => (prefixOf(call) === 1 ? { status: 401, text: 'No key.' } : planted(1)(call));
    const failed = await roll(walk(3));
    assert.deepEqual([failed.deadEnd, failed.steps[0]!.soft, rolloutLabels(failed)], [null, null, []]);
    assert.notEqual(failed.failure, null);
  });
});
