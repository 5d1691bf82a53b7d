import assert from 'node:assert/strict';
import type { Browser, Page } from 'playwright-core';
import { Engine } from '../../server/src/adapters/library/engine';
import type { ComparisonView, CritiqueView, ExplorerView } from '../../server/src/protocol/pages';
import { CHROMIUM, launchBrowser } from '../support/browser';
import { eventually } from '../support/eventually';
import { madeUpRow, READY, updateOf } from '../support/made-up-rows';
import { FAILED_RUN, HOSTILE, PASSED_RUN, withHostileTools } from '../support/refund-runs';
import { useScratch } from '../support/scratch';
import { showPage } from '../support/stub-host';

(CHROMIUM ? describe : describe.skip)("the pages, on an agent's runs", () => {
  const scratch = useScratch();
  const engine = new Engine();
  let browser: Browser;
  before(async () => (browser = await launchBrowser()));
  after(async () => {
    engine.dispose();
    await browser.close();
  });

  const traceIn = async (file: string) => (await engine.runs.trace(file, { record: 0, trace: 0 }))!;
  const isAllText = async (page: Page) => assert.equal(await page.locator('img, a, b, .katex').count(), 0);

  it("shows a run as a timeline of turns and calls, with a tool's output as text", async () => {
    const trace = await traceIn(scratch.write('run.jsonl', withHostileTools(FAILED_RUN)));
    const view: Partial<CritiqueView> = {
      shown: {
        trace,
        scorer: 'built-in',
        aggregate: 'calibrated',
        version: 1,
        traceCount: 1,
        isEditable: true,
      },
      judging: { judge: 'none', job: null, suggestion: null },
    };
    const { page, sent, errors, post } = await showPage<CritiqueView>(browser, 'critique', {
      answer: ({ type }) => (type === 'ready' ? [view] : []),
    });
    await page.getByText('task partial-return, trial 0 · 2 turns · 3 calls').waitFor();
    const order = await page.locator('.steps > li').allInnerTexts();
    assert.equal(
      order.map((text) => /turn \d|Step \d/.exec(text)?.[0]).join(),
      'turn 1,Step 1,Step 2,Step 3,turn 2,Step 4,Step 5',
    );
    await page.getByTitle('Step 4 · issue_refund').click();
    await page.locator('.step.selected', { hasText: 'unexpected-call' }).waitFor();
    await eventually(() => assert.deepEqual(sent.at(-1), { type: 'select', step: 3, takeFocus: false }));
    assert.ok((await page.locator('.result pre').first().textContent())?.startsWith(HOSTILE));
    await isAllText(page);

    const steps = [...Array(1999).fill(trace.steps[1]), trace.steps[3]];
    await post({ shown: { ...view.shown!, trace: { ...trace, steps, findings: [] } } });
    await page.getByRole('button', { name: '1,750 later steps' }).waitFor();
    await page.getByTitle('Step 2000 · issue_refund').click();
    await page.locator('.step.selected', { hasText: 'Step 2000' }).waitFor();
    assert.equal(await page.locator('.step').count(), 250);
    assert.deepEqual(errors, []);
  });

  it('aligns two runs by call, from the first call that differs', async () => {
    const files = [PASSED_RUN, FAILED_RUN].map((run, at) =>
      scratch.write(`${at}.jsonl`, withHostileTools(run)),
    );
    const comparison = await engine.runs.compare([files[0]], [files[1]]);
    const [old, now] = await Promise.all(files.map(traceIn));
    const { page, sent } = await showPage<ComparisonView>(browser, 'comparison', {
      answer: (message) => [
        message.type === 'readPair' ? { pairText: { key: message.key, old, new: now } } : { comparison },
      ],
    });
    assert.match(
      await page.locator('.steps > li').first().innerText(),
      /^In issue_refund, amount was 82 and is now 89\.[^]*"amount": 82[^]*"amount": 89/,
    );
    await page.getByRole('button', { name: 'Open the new trace' }).click();
    await eventually(() => assert.equal(sent.findLast((each) => each.type === 'open')?.step, 3));
    await page.getByText('Before the first difference').click();
    await page.getByText(HOSTILE).first().waitFor();
    await isAllText(page);
  });

  it('lists calls and tokens, filters by tool, and shows votes where there is no score', async () => {
    const rows = [['search'], ['search', HOSTILE], ['refund']].map((tools, at) => {
      const row = madeUpRow(at + 1);
      return {
        ...row,
        index: at,
        tokens: { total: 1200 },
        calls: { count: 5, failed: at, tools },
        peers: { count: 3, right: 1, votes: 3 - at },
        result: { ...row.result!, score: null, scoreNote: 'It is beyond the scorer.' },
      };
    });
    const { page } = await showPage<ExplorerView>(browser, 'explorer', {
      answer: () => [READY, updateOf(rows)],
    });
    await page.getByText('No trace has a score. It is beyond the scorer. The votes').waitFor();
    await page.getByRole('button', { name: 'Score', exact: true }).click();
    await page.getByRole('row').nth(1).filter({ hasText: '1 of 3 votes' }).waitFor();
    await page.getByLabel('Tool').selectOption(`${HOSTILE} (1)`);
    await page.getByText('1 of 3 traces').waitFor();
    await page.getByRole('row', { name: /2 of 3 votes.* 5 1 1,200/ }).waitFor();
    await isAllText(page);
  });
});
