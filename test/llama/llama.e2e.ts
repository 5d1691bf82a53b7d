import assert from 'node:assert/strict';
import {
  listModels,
  openAiBackend,
  testConnection,
  type CritiquedTrace,
  type RolloutTrace,
} from '../../server/src/adapters/library/index';
import { probabilityAt } from '../../server/src/models/judges/replies/probability';
import { marksIn } from '../../server/src/models/judges/replies/verdict-words';
import { startCli } from '../cli/run-cli';
import { PROBLEM, targetOf } from '../judges/support';
import { useScratch } from '../support/scratch';
import { CONTEXT_TOKENS, MODEL, prepare, startLlamaServer, type LlamaServer } from './llama-server';

const PEARS = {
  problem: 'Ada has 3 pears and buys 2 more. How many pears does she have?',
  steps: [
    'She has 3 + 2 = 5 pears in all.',
    'She then gets 4 more, so she has 5 + 4 = 9 pears.',
    'So Ada has 9 pears.',
  ],
  reference: '5',
};

// The model is far too weak to judge, so nothing here asks that a verdict be right.
describe(`llama.cpp's server with ${MODEL}`, () => {
  const scratch = useScratch();
  let server: LlamaServer;

  before(async function () {
    const lack = await prepare();
    if (lack !== null) {
      console.log(`    Skipped: ${lack}.`);
      this.skip();
    }
    server = await startLlamaServer();
  });
  after(() => server?.stop());

  const critique = async (steps: string[], ...args: string[]) => {
    const file = scratch.write('run.jsonl', targetOf(steps).text);
    const { status, stdout } = await startCli(
      ['critique', file, '--judge-url', server.url, '--judge', MODEL, '--format', 'json', ...args],
      { STEPLINT_CACHE_DIR: scratch.folder, STEPLINT_JUDGE_KEY: '' },
    ).ended;
    const [trace] = (JSON.parse(stdout) as { traces: [CritiquedTrace] }).traces;
    return { status, step: trace.steps[0]!, usage: trace.review.usage };
  };

  it('lists its model, and passes the connection test', async () => {
    assert.deepEqual(await listModels(server), [{ id: MODEL, contextTokens: CONTEXT_TOKENS }]);
    assert.equal((await testConnection(openAiBackend({ url: server.url, model: MODEL }))).works, true);
  });

  it('gives a reply that is read and verified, and the same again from the cache', async () => {
    const first = await critique([PROBLEM], '--max-tokens', '500');
    // The model often invents its quote, and its vote is then rightly dropped.
    if (first.step.critique === null)
      assert.match(first.step.unjudged!.cause, /^The judge (quoted|miscalculated)/);
    assert.equal(first.status, first.step.critique ? 0 : 2);
    assert.ok(first.usage.inputTokens > 200 && first.usage.outputTokens > 20);
    const second = await critique([PROBLEM], '--max-tokens', '500');
    assert.deepEqual([second.step, second.usage.calls, second.usage.cached], [first.step, 0, 1]);
  });

  it("gives a verdict's probability from its tokens", async () => {
    const messages = [{ role: 'user', content: 'Is a pear a fruit? Answer Yes or No.' }] as const;
    const { text, tokens } = await openAiBackend({ url: server.url, model: MODEL }).chat(
      { messages, maxTokens: 1, temperature: 0, seed: 0, wantsProbabilities: true, schema: null },
      { signal: new AbortController().signal, onText: () => {} },
    );
    const [mark] = marksIn(text, () => false);
    const probability = probabilityAt(mark!, text, tokens)!;
    assert.ok(probability > 0 && probability < 1, `${text}: ${probability}`);
    assert.equal(probability > 0.5, mark!.verdict === 'correct');
  });

  it('continues a trace as a policy, and gives the same rollouts again from the cache', async () => {
    const file = scratch.write('run.jsonl', JSON.stringify(PEARS));
    const rollOut = async () => {
      const { status, stdout } = await startCli(
        [
          ...['rollout', file, '--judge-url', server.url, '--judge', MODEL, '--format', 'jsonl', '--prefill'],
          ...['--rollouts', '4', '--max-tokens', '40', '--concurrency', '1'],
        ],
        { STEPLINT_CACHE_DIR: scratch.folder, STEPLINT_JUDGE_KEY: '' },
      ).ended;
      assert.equal(status, 0);
      return JSON.parse(stdout) as RolloutTrace;
    };
    const first = await rollOut();
    // Other processors may sample otherwise, so the dead end itself is not pinned.
    assert.ok(first.steps.some(({ hard }) => hard));
    assert.ok(first.probes >= 2 && first.usage.calls === 4 * first.probes && first.usage.outputTokens > 0);
    const second = await rollOut();
    assert.deepEqual([second.steps, second.usage.calls], [first.steps, 0]);
  });

  it('leaves a step unjudged when the reply is cut off', async () => {
    const { status, step } = await critique(
      ['Ada has 7 pears.'],
      '--method',
      'thinkprm',
      '--max-tokens',
      '4',
    );
    assert.deepEqual([status, step.critique], [2, null]);
    assert.match(step.unjudged!.cause, /cut off/);
  });

  it("leaves a step unjudged when it overflows the server's context", async () => {
    const { status, step } = await critique(['Ada counts her pears again. '.repeat(CONTEXT_TOKENS / 4)]);
    assert.deepEqual([status, step.critique], [2, null]);
    assert.match(step.unjudged!.cause, /too long for a context of 2,048 tokens/);
  });
});
