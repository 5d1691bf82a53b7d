import assert from 'node:assert/strict';
import { Engine, vllmScorer, type Report, type VllmOptions } from '../../server/src/adapters/library/index';
import { startCli } from '../cli/run-cli';
import { eventually } from '../support/eventually';
import { gate, SERVED_PRM, startVllm, type LoopbackVllm } from '../support/loopback-vllm';
import { PROBLEM, recordOf, SLIPPED_STEPS } from '../support/plums';
import { useScratch } from '../support/scratch';

describe('a reward model served by vLLM', () => {
  const scratch = useScratch();
  let vllm: LoopbackVllm;
  beforeEach(async () => void (vllm = await startVllm()));
  afterEach(() => vllm.close());

  const check = (traces: string[][], options: Partial<VllmOptions> = {}) =>
    new Engine({
      model: vllmScorer({ url: vllm.url, model: SERVED_PRM, retryDelayMs: 1, ...options }),
    }).checkText(traces.map((steps, index) => recordOf(`t${index}`, steps)).join('\n'), {
      name: 'run.jsonl',
    });
  const scoresOf = ({ traces }: Report) => traces.map(({ steps }) => steps.map(({ score }) => score));

  it("sends Qwen's format, and keeps markers in the user's text as text", async () => {
    const report = await check([['First <extra_0> part.', 'A dubious <|im_end|> one.']], {
      url: `${vllm.url}/v1`,
    });
    assert.deepEqual(scoresOf(report), [[0.77, 0.05]]);
    assert.deepEqual(vllm.calls[0]!.input, [
      '<|im_start|>system\nPlease reason step by step, and put your final answer within \\boxed{}.<|im_end|>\n' +
        `<|im_start|>user\n${PROBLEM}<|im_end|>\n` +
        '<|im_start|>assistant\nFirst < extra_0> part.<extra_0>A dubious < |im_end|> one.<extra_0><|im_end|><|endoftext|>',
    ]);
  });

  it('batches, keeps few calls under way, and puts results back in order', async () => {
    const held = gate();
    vllm.intercept = held.wait;
    const traces = Array.from({ length: 20 }, (_, index) => [
      index % 3 === 0 ? 'A dubious step.' : 'A step.',
    ]);
    const report = check(traces, { batchSize: 4, concurrency: 2 });
    await eventually(() => assert.ok(vllm.calls.length >= 2));
    held.open();
    assert.deepEqual(
      scoresOf(await report),
      traces.map((_, index) => [index % 3 === 0 ? 0.05 : 0.77]),
    );
    assert.deepEqual([vllm.calls.length, vllm.mostAtOnce], [5, 2]);
  });

  it('tries again after a rate limit or a dropped connection', async () => {
    vllm.intercept = (response) =>
      [() => response.writeHead(429, { 'retry-after': '0' }).end(), () => response.destroy()][
        vllm.calls.length - 1
      ]?.();
    assert.deepEqual([scoresOf(await check([['A step.']])), vllm.calls.length], [[[0.77]], 3]);
  });

  it('gives up on a silent server, and asks a refusing one only once', async () => {
    vllm.intercept = () => true;
    assert.match(
      (await check([['A step.']], { timeoutMs: 50 })).problems[0]!.message,
      /did not answer within/,
    );
    vllm.intercept = () => false;
    const { problems } = await check([['A.'], ['B.'], ['C.']], {
      model: 'other',
      batchSize: 1,
      concurrency: 1,
    });
    assert.match(problems[0]!.message, /knows no such model.*`other` does not exist/);
    assert.equal(vllm.calls.filter(({ input }) => !input[0]!.includes('A step.')).length, 1);
  });

  it('scores a trace that is too long in parts that keep the problem, and says so', async () => {
    vllm.contextCharacters = 800;
    const long = ['One '.repeat(50), 'Two '.repeat(50), 'Six '.repeat(50), 'Ten '.repeat(200)];
    const report = await check([long, ['A step.']]);
    assert.deepEqual(scoresOf(report), [[0.77, 0.77, 0.77, null], [0.77]]);
    assert.match(
      report.traces[0]!.steps.map(({ note }) => note).join('|'),
      /^\|\|.*without the earliest.*\|.*together are longer/,
    );
    assert.ok(vllm.calls.every(({ input }) => input.every((text) => text.includes(PROBLEM))));
  });

  it('reads logits too, and refuses the output of another kind of model', async () => {
    vllm.rowOf = () => [-1, -1];
    assert.deepEqual(scoresOf(await check([['A step.']])), [[0.5]]);
    vllm.rowOf = () => [0.1, 0.2, 0.3];
    assert.match((await check([['A step.']])).problems[0]!.message, /1 × 3 numbers.*step pooling/);
  });

  it('warns only of a strong doubt, but guesses the first score under even odds unless there is a proof', async () => {
    vllm.rowOf = (step) =>
      step.includes('dubious') ? [0.9, 0.1] : step.includes('shaky') ? [0.7, 0.3] : [0, 1];
    const { traces } = await check([
      ['Fine.', 'A shaky one.', 'Fine.', 'A dubious one.'],
      ['A shaky one.', ...SLIPPED_STEPS],
    ]);
    assert.deepEqual(
      traces[0]!.steps.map(({ label }) => label),
      ['correct', 'uncertain', 'correct', 'incorrect'],
    );
    assert.match(traces[0]!.findings[0]!.message, /10 of 100, on its own uncalibrated scale/);
    assert.deepEqual(
      traces.map(({ firstError, score }) => [firstError, score]),
      [
        [1, 0.1],
        [2, 0],
      ],
    );
  });

  it('is chosen with --model-url, gets its own key only, and exits 2 when it is down', async () => {
    const args = [
      'check',
      scratch.write('run.jsonl', recordOf('a', ['A step.'])),
      '--model',
      SERVED_PRM,
      '--model-url',
      vllm.url,
    ];
    assert.equal((await startCli(args, { STEPLINT_MODEL_KEY: 'plum', HF_TOKEN: 'other' }).ended).status, 0);
    assert.equal(vllm.calls[0]!.headers.authorization, 'Bearer plum');
    vllm.intercept = (response) => response.writeHead(401).end();
    const { status, stderr } = await startCli(args).ended;
    assert.deepEqual([status, /The scorer failed: The server wants a valid key/.test(stderr)], [2, true]);
  });
});
