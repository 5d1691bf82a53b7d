import assert from 'node:assert/strict';
import path from 'node:path';
import type { ChatMessage, CritiquedTrace } from '../../server/src/adapters/library/index';
import { HubError } from '../../server/src/models/hub/request';
import { LanguageModelClient } from '../../server/src/models/onnx/language/client';
import { logSumExp } from '../../server/src/models/onnx/language/sampling';
import { obtainModel } from '../../server/src/models/store/obtain';
import { startCli } from '../cli/run-cli';
import { targetOf } from '../judges/support';
import { useScratch } from '../support/scratch';
import { all, assertWithin, MODELS, open, readJson, useModels } from './support';

const MODEL = 'HuggingFaceTB/SmolLM2-135M-Instruct';

/** What transformers gave; record_smollm.py makes it. */
const RECORDED = readJson(path.join(MODELS, 'smollm2.json')) as {
  messages: ChatMessage[];
  prompt: number[];
  greedy: number[];
  text: string;
  topTokens: number[][];
  topLogits: number[][];
};

describe(`${MODEL}, downloaded by name`, () => {
  const client = new LanguageModelClient();
  after(() => client.stop());
  const [models, scratch] = [useModels(), useScratch()];
  const { messages, prompt, greedy, text, topTokens, topLogits } = RECORDED;
  let [exact, quantised] = ['', ''];

  before(async function () {
    process.env.STEPLINT_CACHE_DIR = models.emptyFolder();
    try {
      quantised = (await obtainModel(MODEL)).folder;
      exact = (await obtainModel(MODEL, { precision: 'fp32' })).folder;
    } catch (error) {
      if (!(error instanceof HubError)) throw error;
      console.log(`    Skipped: ${error.message}`);
      this.skip();
    }
  });

  /** At each position, our logits for the tokens that transformers found likeliest. */
  async function logitsOf(folder: string): Promise<number[][]> {
    const { decoder, tokenizer } = await open(folder);
    assert.deepEqual(tokenizer.encode(...tokenizer.chat(messages, true)), prompt);
    const [reading] = await all(decoder.read([[...prompt, ...greedy]]));
    const logits = await decoder.vocabularyLogits(reading!.states.at(-1)!);
    return topTokens.map((tokens, at) =>
      tokens.map((token) => logits[at * decoder.manifest.vocabularySize + token]!),
    );
  }

  it("has transformers' logits in fp32", async () => {
    assertWithin(0.001, (await logitsOf(exact)).flat(), topLogits.flat());
  });

  it("writes transformers' greedy text in fp32", async () => {
    assert.equal((await client.generate(exact, { messages, maxTokens: greedy.length })).text, text);
  });

  it('stays within a KL of 0.02 over the likeliest tokens at the default precision', async () => {
    const logprobsOf = (logits: number[]) =>
      logits.map((logit) => logit - logSumExp(Float32Array.from(logits)));
    // After the first token alone, the last bits of a processor's sums decide the prediction.
    const ours = (await logitsOf(quantised)).slice(1).flatMap(logprobsOf);
    const total = topLogits
      .slice(1)
      .flatMap(logprobsOf)
      .reduce((sum, logprob, at) => sum + Math.exp(logprob) * (logprob - ours[at]!), 0);
    const mean = total / (topLogits.length - 1);
    assert.ok(mean > 0 && mean <= 0.02, `KL ${mean}`);
  });

  // The model is far too weak to judge, so nothing here asks that a verdict be right.
  it('critiques a trace with no server', async () => {
    const file = scratch.write('run.jsonl', targetOf(['Ada has 7 pears.']).text);
    const args = ['critique', file, '--judge', MODEL, '--max-tokens', '150', '--format', 'json'];
    const { status, stdout } = await startCli(args).ended;
    const [{ steps, review }] = (JSON.parse(stdout) as { traces: [CritiquedTrace] }).traces;
    const { critique, unjudged } = steps[0]!;
    assert.ok(review.usage.inputTokens > 200 && review.usage.outputTokens > 20);
    if (critique === null) assert.match(unjudged!.cause, /^The judge/);
    assert.equal(status, critique ? 0 : 2);
  });
});
