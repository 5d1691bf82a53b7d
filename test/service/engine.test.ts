import assert from 'node:assert/strict';
import fc from 'fast-check';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { Engine } from '../../server/src/adapters/library/index';
import {
  PROBLEM,
  recordOf,
  SLIPPED_DOCUMENT,
  SLIPPED_STEPS,
  SOUND_DOCUMENT,
  SOUND_STEPS,
} from '../support/plums';
import { fakeScorer } from './fake-scorer';

describe('the engine', () => {
  it('keeps the reference and the labels from the scorer', async () => {
    const model = fakeScorer();
    await new Engine({ model }).checkText(recordOf('a', SOUND_STEPS, { reference: 'secret', label: -1 }));
    assert.equal(model.seen.length, 1);
    assert.doesNotMatch(JSON.stringify(model.seen), /secret|label/);
  });

  it('fails the run on a NaN score, once, and keeps the checks', async () => {
    const engine = new Engine({ model: fakeScorer(() => NaN) });
    const { traces, problems } = await engine.checkText(
      `${recordOf('a', SLIPPED_STEPS)}\n${recordOf('b', SLIPPED_STEPS)}`,
    );
    assert.deepEqual(
      problems.map(({ line }) => line),
      [null],
    );
    assert.deepEqual(
      traces.map(({ firstError, steps }) => [firstError, steps[0].label]),
      Array(2).fill([1, 'unscored']),
    );
  });

  it("keeps a batch's other scores when one trace makes the scorer fail", async () => {
    const model = fakeScorer((text) => (text.includes('88') ? assert.fail('no') : 0.9));
    const { traces } = await new Engine({ model }).checkText(
      `${recordOf('a', SLIPPED_STEPS)}\n${recordOf('b', SOUND_STEPS)}`,
    );
    assert.deepEqual(
      traces.map(({ steps }) => steps[0].score),
      [null, 0.9],
    );
  });

  it('stops between batches when cancelled', async () => {
    const controller = new AbortController();
    const model = fakeScorer(() => (controller.abort(), 0.9));
    const text = `${recordOf('a', SOUND_STEPS)}\n`.repeat(1000);
    await assert.rejects(new Engine({ model }).checkText(text, { signal: controller.signal }), {
      name: 'AbortError',
    });
    assert.ok(model.seen.length < 100);
  });

  it('changes nothing outside the ranges of the fix that it reports', async () => {
    const engine = new Engine({ model: fakeScorer() });
    const noise = fc.string({
      unit: fc.constantFrom('é', '🍑', '"', '\\', '\u2028', '\t', ' ', 'x'),
      maxLength: 8,
    });
    const property = fc.asyncProperty(
      noise,
      fc.constantFrom('\n', '\r\n'),
      fc.constantFrom(0, 2),
      async (word, end, indent) => {
        const fileOf = (steps: string[]) =>
          JSON.stringify(
            { note: word, problem: PROBLEM, steps: [`Plums (${word}) come in rows.`, ...steps] },
            null,
            indent,
          ).replaceAll('\n', end);
        const before = fileOf(SLIPPED_STEPS);
        const { fix } = (await engine.checkText(before)).traces[0].findings.find(
          ({ severity }) => severity === 'error',
        )!;
        assert.equal(
          TextDocument.applyEdits(TextDocument.create('', '', 0, before), [...fix!]),
          fileOf(SOUND_STEPS),
        );
        assert.equal((await engine.fixText(before)).text, fileOf(SOUND_STEPS));
      },
    );
    await fc.assert(property, { seed: 3, numRuns: 40 });
  });

  describe('in its wording', () => {
    const engine = new Engine({ model: fakeScorer((text) => (text.includes('Eating') ? 0.8 : 0.9)) });
    const first = async (text: string) => (await engine.checkText(text, { name: 'a.trace' })).traces[0];

    it('names the weakest step of a clean trace', async () => {
      assert.equal(
        (await first(SOUND_DOCUMENT)).summary,
        'no error found · weakest: step 3 · answer 79, as expected',
      );
    });

    it('says that a right answer stands behind a wrong step, and that the fix loses it', async () => {
      const { summary, findings } = await first(SLIPPED_DOCUMENT.replace('Reference: 79', 'Reference: 83'));
      assert.equal(summary, 'first error in step 2 · right answer 83 behind a wrong step');
      assert.equal(findings[0].fixOutcome, 'The answer becomes 79, but 83 is expected.');
    });

    it('never calls hidden reasoning clean', async () => {
      const content = [
        { type: 'redacted_thinking', data: 'AAAA' },
        { type: 'text', text: SOUND_STEPS.join('\n\n') },
      ];
      const { traces } = await engine.checkText(
        JSON.stringify({ type: 'message', role: 'assistant', content }),
      );
      assert.doesNotMatch(traces[0].summary, /no error found/);
    });

    it('never calls an unscored trace clean', async () => {
      const { traces } = await new Engine({ model: fakeScorer(() => NaN) }).checkText(SOUND_DOCUMENT);
      assert.equal(traces[0].summary, 'the checks proved no error · not scored · answer 79, as expected');
    });

    it('does not call a trace unscored that a proof has scored', async () => {
      const text =
        'Problem: What is 7 * 12?\n\n1. We multiply.\n2. 7 * 12 = 88.\n3. That is all that there is to do.';
      const [{ score, summary }] = (await new Engine({ model: fakeScorer(() => NaN) }).checkText(text))
        .traces;
      assert.equal(score, 0);
      assert.match(summary, /^first error in step 2 · by the checks alone/);
    });
  });
});
