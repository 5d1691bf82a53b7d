import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { CONVERTED_FILES } from '../../server/src/models/onnx/convert/manifest';
import { convertInSubprocess, LanguageModelClient } from '../../server/src/models/onnx/language/client';
import { localBackend } from '../../server/src/models/onnx/language/local-backend';
import { rewardModelScorer } from '../../server/src/models/scorers/reward-scorer';
import type { ScorerInput } from '../../server/src/core/verdict/scorer';
import { reasoningOf } from '../support/reasoning';
import { all, MODELS, open, readJson, RECORDED, useModels } from './support';

const [SHORT, OTHER, LONG] = RECORDED.traces;

describe("a language model's process", () => {
  const client = new LanguageModelClient({ threads: 1 });
  after(() => client.stop());
  const models = useModels();
  let [reward, causal] = ['', ''];
  before(async () => {
    reward = models.emptyFolder();
    await convertInSubprocess(path.join(MODELS, 'qwen2-prm'), reward, { precision: 'int8' });
    causal = await models.convert('llama-causal', { tappedLayers: [1], tappedTokens: [5, 6] });
  });
  const endless = { messages: [{ role: 'user', content: 'Go on.' }], maxTokens: 900 } as const;

  it('streams the scores of each trace, which the batch does not change', async () => {
    const inputs = [SHORT, LONG, SHORT].map(({ problem, steps }) => ({
      reasoning: reasoningOf(problem, steps),
    }));
    const news: string[] = [];
    const scored = await rewardModelScorer(client, { id: 'tiny', folder: reward }).score(
      inputs as ScorerInput[],
      undefined,
      (input, { steps }) => news.push(`${input}:${steps.length}`),
    );
    const alone = await (await open(reward)).steps(SHORT);
    assert.deepEqual([scored[0]!.steps, scored[2]!.steps], [alone, alone]);
    assert.deepEqual([news.slice(0, 4), news.length], [['0:1', '0:2', '0:3', '1:1'], 26]);
  });

  it('serves calls that come together one after the other', async () => {
    const { steps } = await open(reward);
    const together = await Promise.all([OTHER, LONG].map((trace) => client.score(reward, trace)));
    assert.deepEqual(together, [await steps(OTHER), await steps(LONG)]);
  });

  it('gives tapped states and logits for each segment', async () => {
    const segments = [[9, 8, 7], [6]];
    const activations = await client.read(causal, segments);
    assert.deepEqual(activations, await all((await open(causal)).decoder.read(segments)));
    assert.deepEqual(
      [...activations[0]!.states, activations[0]!.logits].map(({ length }) => length),
      [96, 96, 6],
    );
  });

  it('can be cancelled while it writes, and serves the next call', async () => {
    const cancel = new AbortController();
    const onText = (piece: string) => piece && cancel.abort(new Error('Enough.'));
    await assert.rejects(client.generate(causal, endless, { signal: cancel.signal, onText }), /Enough/);
    const pid = client.pidOf(causal);
    assert.equal((await client.generate(causal, { ...endless, maxTokens: 2 })).usage!.outputTokens, 2);
    assert.equal(client.pidOf(causal), pid);
  });

  it('explains its death, spares the other model, and starts again', async () => {
    await client.score(reward, SHORT);
    const spared = client.pidOf(reward);
    const onText = () => process.kill(client.pidOf(causal)!, 'SIGKILL');
    await assert.rejects(client.generate(causal, endless, { onText }), /died.*too little memory/);
    assert.equal((await client.read(causal, [[1]])).length, 1);
    assert.equal(client.pidOf(reward), spared);
  });

  it('fails only the call under way when it dies, and those that wait too when it is stopped', async () => {
    const outcomesAfter = async (end: () => void) => {
      const calls = [client.generate(causal, endless), client.read(causal, [[1]])];
      end();
      return (await Promise.allSettled(calls)).map(({ status }) => status);
    };
    const kill = () => process.kill(client.pidOf(causal)!, 'SIGKILL');
    assert.deepEqual(await outcomesAfter(kill), ['rejected', 'fulfilled']);
    assert.deepEqual(await outcomesAfter(() => client.stop()), ['rejected', 'rejected']);
    assert.equal(client.pidOf(causal), null);
  });

  it('tells a judge that a prompt is too long, and that a reward model cannot write', async () => {
    const ask = async (folder: string, content: string) =>
      (await localBackend(client, { id: 'tiny', name: 'tiny', folder })).chat(
        {
          messages: [{ role: 'user', content }],
          maxTokens: 5,
          temperature: 0,
          seed: 0,
          wantsProbabilities: false,
          schema: null,
        },
        { signal: new AbortController().signal, onText: () => {} },
      );
    await assert.rejects(ask(causal, 'x '.repeat(2000)), { fault: 'overlong', message: /holds 1024/ });
    await assert.rejects(ask(reward, 'x'), { fault: 'refused', message: /writes no text/ });
  });

  it("goes on from a judge's prefilled words", async () => {
    const backend = await localBackend(client, { id: 'tiny', name: 'tiny', folder: causal });
    const plain = {
      ...endless,
      maxTokens: 5,
      temperature: 0,
      seed: 0,
      wantsProbabilities: false,
      schema: null,
    };
    const options = { signal: new AbortController().signal, onText: () => {} };
    const opening = 'Let us see: ';
    const messages = [...endless.messages, { role: 'assistant', content: opening }] as const;
    const rest = await backend.chat({ ...plain, messages }, options);
    const whole = await backend.chat({ ...plain, prefill: { opening } }, options);
    assert.deepEqual([whole.text, whole.usage], [opening + rest.text, rest.usage]);
  });

  if (process.platform === 'linux') {
    it('refuses a model that needs more memory than is free', async () => {
      const folder = await models.convert('qwen2-trl');
      const file = path.join(folder, CONVERTED_FILES.manifest);
      writeFileSync(file, JSON.stringify({ ...readJson(file), memoryBytes: 1e14 }));
      await assert.rejects(
        client.score(folder, SHORT),
        /needs about 100000\.0 GB of memory, and [\d.]+ GB is free/,
      );
    });
  }
});
