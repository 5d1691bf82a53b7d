import assert from 'node:assert/strict';
import { generate } from '../../server/src/models/onnx/language/generate';
import { all, assertWithin, open, RECORDED, useModels } from './support';

describe('tiny random models, beside what transformers gave', () => {
  const models = useModels();

  for (const [name, recorded] of Object.entries(RECORDED.models)) {
    if ('scores' in recorded) {
      for (const [precision, tolerance] of [
        ['fp32', 0.001],
        ['int8', 0.03],
      ] as const) {
        it(`${name} scores each step within ${tolerance} in ${precision}`, async () => {
          const expected = recorded.scores.flat();
          assert.ok(Math.max(...expected) - Math.min(...expected) > 0.15, 'a constant must not pass');
          const { scores } = await open(await models.convert(name, { precision }));
          const actual: number[] = [];
          for (const trace of RECORDED.traces)
            actual.push(...(await scores({ ...trace, separator: recorded.separator })));
          assertWithin(tolerance, actual, expected);
        });
      }
      continue;
    }

    it(`${name} has the same prompt, logits and greedy reply`, async () => {
      const tappedTokens = [40, 7];
      const { decoder, tokenizer } = await open(
        await models.convert(name, { precision: 'fp32', tappedTokens }),
      );
      const { messages, prompt, logits, greedy } = recorded;
      assert.deepEqual(tokenizer.encode(...tokenizer.chat(messages, true)), prompt);
      const [reading] = await all(decoder.read([prompt]));
      const lastState = reading!.states.at(-1)!.subarray(-decoder.manifest.hiddenSize);
      assertWithin(0.001, await decoder.vocabularyLogits(lastState), logits);
      assertWithin(
        0.001,
        reading!.logits.subarray(-2),
        tappedTokens.map((token) => logits[token]!),
      );
      await all(decoder.read([prompt.slice(0, -1)]));
      const alone = await decoder.append(prompt.slice(-1));
      assertWithin(0.001, await decoder.vocabularyLogits(alone.states.at(-1)!), logits);
      const reply = await generate(
        decoder,
        tokenizer,
        { messages, maxTokens: greedy.length },
        { onText: () => {} },
      );
      // A reply that is cut off within a character leaves that character out.
      const whole = (text: string) => text.replace(/\uFFFD+$/, '');
      const expected = tokenizer.decode(greedy.filter((token) => token !== tokenizer.endToken));
      assert.ok(whole(expected).length > 8);
      assert.equal(whole(reply.text), whole(expected));
    });
  }
});
