import assert from 'node:assert/strict';
import { generate, type GenerationRequest } from '../../server/src/models/onnx/language/generate';
import { ReplyText } from '../../server/src/models/onnx/language/reply-text';
import { sampleToken } from '../../server/src/models/onnx/language/sampling';
import { assertWithin, open, RECORDED, useModels } from './support';

describe('generating', () => {
  const models = useModels();
  const recorded = RECORDED.models['llama-causal']!;
  assert.ok('messages' in recorded);
  const { messages, logits, greedy } = recorded;
  let model: Awaited<ReturnType<typeof open>>;
  before(async () => (model = await open(await models.convert('llama-causal'))));

  const ask = async (request: Partial<GenerationRequest>) => {
    let streamed = '';
    const onText = (piece: string) => (streamed += piece);
    const reply = await generate(
      model.decoder,
      model.tokenizer,
      { messages, maxTokens: 12, ...request },
      { onText },
    );
    assert.equal(streamed, reply.text);
    return reply;
  };

  it('repeats a sample for its seed, and not for another', async () => {
    const texts = [];
    for (const seed of [1, 2, 1]) texts.push((await ask({ temperature: 1, seed })).text);
    assert.deepEqual([texts[0] === texts[1], texts[0] === texts[2]], [false, true]);
  });

  it('ends before a stop string that spans tokens, and streams none of it', async () => {
    const whole = await ask({});
    const stop = model.tokenizer
      .decode(greedy.slice(0, 5))
      .slice(model.tokenizer.decode(greedy.slice(0, 3)).length);
    const stopped = await ask({ stop: ['never', stop], wantsProbabilities: true });
    assert.deepEqual(
      [whole.isCutOff, stopped.isCutOff, stopped.text],
      [true, false, whole.text.split(stop)[0]],
    );
    assert.equal(stopped.tokens!.map(({ token }) => token).join(''), stopped.text);
  });

  it("gives the model's probabilities for each token and its rivals", async () => {
    const total = Math.log(logits.reduce((sum, logit) => sum + Math.exp(logit), 0));
    const best = logits.toSorted((a, b) => b - a).map((logit) => logit - total);
    const [first] = (await ask({ wantsProbabilities: true })).tokens!;
    assertWithin(
      0.001,
      [first!, ...first!.rivals].map(({ logprob }) => logprob),
      [best[0]!, ...best.slice(0, 5)],
    );
  });

  it("continues the assistant's turn if that comes last", async () => {
    const plain = await ask({ maxTokens: 1 });
    const begun = await ask({ maxTokens: 1, messages: [...messages, { role: 'assistant', content: '7' }] });
    assert.equal(begun.usage!.inputTokens, plain.usage!.inputTokens + 1);
  });

  it('holds back half a character', () => {
    const reply = new ReplyText((bytes) => Buffer.from(bytes).toString(), []);
    assert.deepEqual(
      [...Buffer.from('a✓é')].map((byte) => reply.add(byte)),
      ['a', '', '', '✓', '', 'é'],
    );
  });

  it('draws tokens in proportion, within the temperature, top-k and top-p', () => {
    const weights = Float32Array.from([1, 6, 3], Math.log);
    const counts = (temperature: number, topK: number | null, topP: number | null) => {
      const drawn = Array.from({ length: 90 }, (_, i) =>
        sampleToken(weights, { temperature, topK, topP }, (i + 0.5) / 90),
      );
      return [0, 1, 2].map((token) => drawn.filter((each) => each === token).length);
    };
    assert.deepEqual(counts(1, null, null), [9, 54, 27]);
    assert.deepEqual(counts(0.5, 2, null), [0, 72, 18]);
    assert.deepEqual(counts(1, null, 0.8), [0, 60, 30]);
    assert.deepEqual(counts(0, null, null), [0, 90, 0]);
  });
});
