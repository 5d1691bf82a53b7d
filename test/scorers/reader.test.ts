import assert from 'node:assert/strict';
import { gatherEvidence } from '../../server/src/core/checks/evidence';
import { builtinModelFolder } from '../../server/src/models/onnx/installation';
import { ModelClient } from '../../server/src/models/onnx/model-client';
import { builtinScorer } from '../../server/src/models/scorers/builtin';
import { readHead } from '../../server/src/models/scorers/reader/head';
import {
  readerOver,
  type Impression,
  type LanguageModel,
  type ReadSteps,
} from '../../server/src/models/scorers/reader/impressions';
import { readerScorer } from '../../server/src/models/scorers/reader/reader';
import { numberReader } from '../../server/src/models/scorers/reader/surprise';
import { reasoningOf } from '../support/reasoning';

const PROBLEM = 'A box holds 7 rows of 12 plums. How many are left if a third are eaten?';
const STEPS = ['That is 7 * 12 = 84 plums.', 'So there are 63 plums left.'];

function inputOf(problem: string, steps: string[]) {
  const reasoning = reasoningOf(problem, steps);
  return { reasoning, evidence: gatherEvidence(reasoning) };
}

/** A model that expects every digit but those of one number. */
function impressionOf(text: string, unexpected: string, width = 0): Impression {
  const digits = (text.match(/\d+/g) ?? []).flatMap((number) =>
    [...number].map((digit) => {
      const favourite = (Number(digit) + Number(number === unexpected)) % 10;
      return Array.from({ length: 10 }, (_, each) => Math.log(each === favourite ? 0.991 : 0.001));
    }),
  );
  return { digits, state: new Float32Array(width), note: null };
}

describe('the reader', () => {
  const runner = new ModelClient();
  const builtin = builtinScorer(runner, builtinModelFolder);
  after(() => runner.stop());

  async function surprisedBy(unexpected: string) {
    const { probe } = await readHead(builtinModelFolder);
    const read: ReadSteps = (_, steps, onImpression) =>
      Promise.resolve(steps.forEach((text) => onImpression(impressionOf(text, unexpected, probe.length))));
    return readerScorer(builtin, read, builtinModelFolder);
  }

  it('gives each number the surprise of its own digits, and its origin', () => {
    const numbersOf = numberReader(inputOf(PROBLEM, STEPS));
    const numbers = STEPS.flatMap((text, step) => numbersOf(step, impressionOf(text, '63')));
    assert.deepEqual(
      numbers.map(({ text, origin, surprise }) => `${text} ${origin} ${surprise.toFixed(1)}`),
      ['7 copied 0.0', '12 copied 0.0', '84 verified 0.0', '63 stated 13.8'],
    );
  });

  it('lowers the score of a step with an unexpected number, names it, and streams', async () => {
    const input = inputOf(PROBLEM, STEPS);
    const streamed: number[] = [];
    const [calm] = await (await surprisedBy('')).score([input]);
    const [doubting] = await (
      await surprisedBy('63')
    ).score([input], undefined, (_, { steps }) => streamed.push(steps.length));
    assert.deepEqual([doubting.steps[0], streamed], [calm.steps[0], [1, 2]]);
    assert.ok(doubting.steps[1].score! < calm.steps[1].score! && doubting.sound! < calm.sound!);
    assert.match(
      doubting.steps[1].reasons[0],
      /^The reader did not expect 63 here\. This lowers the score by \d+\.$/,
    );
  });

  it('abstains where the built-in model does, with its reason', async () => {
    const input = inputOf('Which is a mammal?', ['A whale breathes air.', 'So it is the whale.']);
    const [own] = await (await surprisedBy('')).score([input]);
    assert.ok(own.steps.every(({ score, note }) => score === null && note?.includes('only maths')));
    assert.equal(own.sound, null);
  });

  it("keeps the built-in model's scores in the sciences, and says so", async () => {
    const input = inputOf('What force gives a mass of 2 kg an acceleration of 3 m/s^2?', [
      'F = 2 * 3 = 6 N.',
    ]);
    const [[own], [usual]] = [await (await surprisedBy('6')).score([input]), await builtin.score([input])];
    assert.deepEqual([own.steps[0].score, own.sound], [usual.steps[0].score, usual.sound]);
    assert.match(own.steps[0].reasons[0], /this is the built-in model's score/);
  });

  it('reads every step of a trace longer than its window once, with the logits from before each digit', async () => {
    // A token for each character, with 0 to 9 as 32 to 41. After each token, the model expects the next digit up.
    const encode = (...pieces: string[]) =>
      [...pieces.join('')].map((each) => (/\d/.test(each) ? 32 + Number(each) : 1));
    const model = {
      tokenizer: { encode, withMarkers: (text: string) => [text] },
      read: (segments, { onSegment }) =>
        Promise.resolve(
          segments.forEach((tokens, index) => {
            const logits = tokens.flatMap((token) =>
              Array.from({ length: 10 }, (_, digit) => (digit === token - 31 ? 9 : 0)),
            );
            const state = new Float32Array(2 * tokens.length).fill(1);
            onSegment({ states: [state, state], logits: Float32Array.from(logits) }, index);
          }),
        ),
    } as LanguageModel;
    const impressions: Impression[] = [];
    await readerOver(model)('Count.', Array(50).fill(`${'x'.repeat(90)} 45`), (each) =>
      impressions.push(each),
    );
    assert.deepEqual([impressions.length, impressions[0].note], [50, null]);
    assert.match(impressions[49].note ?? '', /scored without steps 1 to \d+/);
    for (const { digits } of impressions)
      assert.deepEqual([digits[0][4].toFixed(2), digits[1][5].toFixed(2)], ['-2.30', '-0.00']);
  });
});
