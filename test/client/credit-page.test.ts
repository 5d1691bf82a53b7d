import assert from 'node:assert/strict';
import type { Browser } from 'playwright-core';
import { Engine } from '../../server/src/adapters/library/index';
import type { CreditView } from '../../server/src/protocol/pages';
import { CHROMIUM, launchBrowser } from '../support/browser';
import { FIG_RUNS, jsonLines, STEP } from '../support/figs';
import { useScratch } from '../support/scratch';
import { showPage } from '../support/stub-host';

(CHROMIUM ? describe : describe.skip)('the credit page', () => {
  const scratch = useScratch();
  let browser: Browser;
  before(async () => (browser = await launchBrowser()));
  after(() => browser.close());

  it('drops its tree when the run can no longer be read', async () => {
    const engine = new Engine();
    const credit = await engine.credit(scratch.write('figs.jsonl', jsonLines(FIG_RUNS)));
    engine.dispose();
    const index = { groups: credit.mostTelling(), totals: credit.totals, failures: [], failureCount: 0 };
    const host = await showPage<CreditView>(browser, 'credit', {
      answer: (action) => [
        action.type === 'draw' ? { drawn: { key: action.key, tree: credit.tree(0) } } : { index },
      ],
    });
    const branch = host.page.locator('.branch', { hasText: STEP.plus });
    await branch.waitFor();
    await host.post({ work: { state: 'failed', text: 'No trace found in the folder.' } });
    await branch.waitFor({ state: 'detached' });
    await host.page.locator('vscode-button[disabled]', { hasText: 'Export pairs' }).waitFor();
    assert.deepEqual(host.errors, []);
  });
});
