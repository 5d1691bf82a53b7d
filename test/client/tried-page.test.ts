import assert from 'node:assert/strict';
import type { Browser } from 'playwright-core';
import { NO_USAGE } from '../../server/src/protocol/critique';
import type { ComparisonView } from '../../server/src/protocol/pages';
import type { TryOutcome } from '../../server/src/protocol/prompting';
import type { Replay } from '../../server/src/protocol/prompts';
import { CHROMIUM, launchBrowser } from '../support/browser';
import { eventually } from '../support/eventually';
import { HOSTILE } from '../support/refund-runs';
import { showPage } from '../support/stub-host';

const REFUND: Replay = {
  ...{ file: '/run.jsonl', id: 'refund', place: { record: 0, trace: 0 }, step: 3, isFirstError: true },
  ...{ recorded: 'issue_refund({"amount": 89})', samples: 4, differs: 3, matches: 2 },
  actions: [
    { text: 'issue_refund({"amount": 82})', count: 2, matches: true },
    { text: HOSTILE, count: 1, matches: false },
  ],
};
const TRIED: TryOutcome = {
  ...{ policy: 'plum', output: '/new.jsonl', only: [], notes: [], problems: [], usage: NO_USAGE },
  calls: { planned: 12, answered: 6, failed: 0 },
  isCancelled: true,
  replays: [
    REFUND,
    { ...REFUND, id: 'free', place: { record: 1, trace: 0 }, samples: 2, differs: 1, matches: null },
  ],
};

(CHROMIUM ? describe : describe.skip)("the comparison, after a prompt was tried on agents' runs", () => {
  let browser: Browser;
  before(async () => (browser = await launchBrowser()));
  after(() => browser.close());

  it('totals the replies, shows them as text, opens the step, and resumes', async () => {
    const view = { names: ['run', 'new'], tried: TRIED, work: { state: 'done' } } as const;
    const { page, sent, errors } = await showPage<ComparisonView>(browser, 'comparison', {
      answer: ({ type }) => (type === 'ready' ? [view] : []),
    });
    await page
      .getByText('2 steps sampled again: 4 of 6 replies differ, 2 of 4 make the expected call')
      .waitFor();
    await page.getByText(HOSTILE).waitFor();
    assert.equal(await page.locator('main img, main a').count(), 0);

    await page.getByRole('button', { name: 'Open' }).click();
    await page.getByRole('button', { name: 'Resume' }).click();
    const trace = { file: REFUND.file, place: REFUND.place };
    await eventually(() =>
      assert.deepEqual(sent.slice(1), [
        { type: 'open', trace, step: 3, takeFocus: true },
        { type: 'resume' },
      ]),
    );
    assert.deepEqual(errors, []);
  });
});
