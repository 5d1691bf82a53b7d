import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { Engine } from '../../server/src/adapters/library/index';
import { recordOf, SLIPPED_DOCUMENT, SLIPPED_STEPS, SOUND_DOCUMENT, SOUND_STEPS } from '../support/plums';
import { useScratch } from '../support/scratch';
import { fakeScorer } from './fake-scorer';

describe('an open document', () => {
  const scratch = useScratch();

  it('examines only the trace that changed, and moves the others', async () => {
    const model = fakeScorer();
    const engine = new Engine({ model });
    const document = engine.openDocument('a.trace');
    await document.check(`${SOUND_DOCUMENT}\n${SLIPPED_DOCUMENT}`);
    const edited = `${SOUND_DOCUMENT.replace('\n\nAnswer', '\n4. That is all.\n\nAnswer')}\n${SLIPPED_DOCUMENT}`;
    const report = await document.check(edited);
    assert.equal(model.seen.length, 3);
    assert.deepEqual(report, await engine.checkText(edited, { name: 'a.trace' }));
  });

  it('examines only the record that changed, even in a text that the cache has no room for', async () => {
    const model = fakeScorer();
    const document = new Engine({ model, cacheMegabytes: 1 }).openDocument('a.jsonl');
    const unread = { padding: 'x'.repeat(20_000) };
    const text = Array.from({ length: 20 }, (_, at) => recordOf(`r${at}`, SOUND_STEPS, unread)).join('\n');
    await document.check(text);
    await document.check(`\n${text.replace('"r7"', '"edited"')}`);
    assert.equal(model.seen.length, 21);
  });

  it('gives each copy of a record its own place, as copies come and go', async () => {
    const engine = new Engine({ model: fakeScorer() });
    const document = engine.openDocument('a.jsonl');
    const [a, b] = [`${recordOf('a', SLIPPED_STEPS)}\n`, `${recordOf('b', SOUND_STEPS)}\n`];
    for (const text of [a + b, a + a + b, b + a + a, a, `\n${a}`])
      assert.deepEqual(await document.check(text), await engine.checkText(text, { name: 'a.jsonl' }));
  });

  it("follows the requests of a batch's results as their file comes, changes and goes", async () => {
    const message = { role: 'assistant', content: SOUND_STEPS.join('\n\n') };
    const response = { status_code: 200, body: { choices: [{ message }] } };
    const text = `${JSON.stringify({ custom_id: 'a', response, error: null })}\n`;
    const document = new Engine({ model: fakeScorer() }).openDocument(scratch.write('output.jsonl', text));
    const problem = async () => (await document.check(text))?.traces[0].problem;
    const ask = (content: string) =>
      scratch.write(
        'input.jsonl',
        JSON.stringify({ custom_id: 'a', body: { messages: [{ role: 'user', content }] } }),
      );
    assert.equal(await problem(), null);
    ask('How many?');
    assert.equal(await problem(), 'How many?');
    const requests = ask('How many plums are left?');
    assert.equal(await problem(), 'How many plums are left?');
    rmSync(requests);
    assert.equal(await problem(), null);
  });

  it('examines again when an option changes', async () => {
    const document = new Engine({ model: fakeScorer(() => 0.75) }).openDocument('a.trace');
    await document.check(SOUND_DOCUMENT, { aggregate: 'min' });
    const report = await document.check(SOUND_DOCUMENT, { aggregate: 'product' });
    assert.equal(report?.traces[0].score, 0.75 ** 3);
  });

  it('drops the result for an old version, and for a closed document', async () => {
    const document = new Engine({ model: fakeScorer() }).openDocument('a.jsonl');
    const [stale, fresh] = await Promise.all([
      document.check(recordOf('old', SLIPPED_STEPS)),
      document.check(recordOf('new', SOUND_STEPS)),
    ]);
    assert.deepEqual([stale, fresh?.traces[0].id], [null, 'new']);
    const pending = document.check(recordOf('last', SOUND_STEPS));
    document.close();
    assert.equal(await pending, null);
  });

  it('tries the scorer again after a failure', async () => {
    let score = NaN;
    const document = new Engine({ model: fakeScorer(() => score) }).openDocument('a.trace');
    assert.equal((await document.check(SOUND_DOCUMENT))?.problems.length, 1);
    score = 0.9;
    assert.equal((await document.check(SOUND_DOCUMENT))?.traces[0].score, 0.9);
  });
});
