import assert from 'node:assert/strict';
import type { Browser } from 'playwright-core';
import { Engine } from '../../server/src/adapters/library/index';
import type { TrustView } from '../../server/src/protocol/pages';
import { chanceIn, recordsWithKnownChances } from '../labels/support';
import { fakeScorer } from '../service/fake-scorer';
import { CHROMIUM, launchBrowser } from '../support/browser';
import { eventually } from '../support/eventually';
import { useScratch } from '../support/scratch';
import { showPage } from '../support/stub-host';

(CHROMIUM ? describe : describe.skip)('the trust page', () => {
  const scratch = useScratch();
  let browser: Browser;
  before(async () => (browser = await launchBrowser()));
  after(() => browser.close());

  it('draws a dot and a whisker for each bin, keeps names as text, and sends its actions', async () => {
    const engine = new Engine({ model: { ...fakeScorer(chanceIn), id: '<b>mine</b>' } });
    const evaluation = await engine.evaluate(
      scratch.write('run.jsonl', recordsWithKnownChances(30).join('\n')),
    );
    engine.dispose();
    const host = await showPage<TrustView>(browser, 'trust', {
      answer: ({ type }) => [
        type === 'calibrate'
          ? { work: { state: 'working', text: 'Calibrating…' } }
          : { title: 'run.jsonl', evaluation },
      ],
    });
    const { page } = host;
    await page.getByRole('heading', { name: '<b>mine</b> on run.jsonl' }).waitFor();
    await page.getByRole('row', { name: `First-error F1 ${evaluation.f1!.toFixed(1)}` }).waitFor();
    const whiskers = page.locator('svg g:has(> circle) > line');
    await eventually(async () => {
      const strokes = await whiskers.evaluateAll((lines) =>
        lines.map((line) => getComputedStyle(line).stroke),
      );
      const dot = await page
        .locator('svg circle')
        .first()
        .evaluate((circle) => getComputedStyle(circle).fill);
      assert.deepEqual(strokes, Array(evaluation.reliability.length).fill(dot));
    });
    await host.post({
      evaluation: { ...evaluation, leftOut: [{ cause: 'The model refused.', traces: 10 }] },
    });
    await page.getByText('10 of 40 labelled traces could not be measured. The model refused.').waitFor();
    await page.getByText('Calibrate to These Labels').click();
    await page.getByText('Cancel').click();
    await eventually(() =>
      assert.deepEqual(
        host.sent.map(({ type }) => type),
        ['ready', 'calibrate', 'cancel'],
      ),
    );
    assert.deepEqual(host.errors, []);
  });
});
