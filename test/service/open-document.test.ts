import assert from 'node:assert/strict';
import { Engine } from '../../server/src/adapters/library/index';
import { recordOf, SLIPPED_DOCUMENT, SLIPPED_STEPS, SOUND_DOCUMENT, SOUND_STEPS } from '../support/plums';
import { fakeScorer } from './fake-scorer';

describe('an open document', () => {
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
