import assert from 'node:assert/strict';
import path from 'node:path';
import { FILTERS } from '../../client/src/webview/explorer/filters';
import { Engine } from '../../server/src/adapters/library/engine';
import { rowResultOf } from '../../server/src/analysis/runs/row-result';
import type { CritiqueView } from '../../server/src/protocol/pages';
import { CHROMIUM, launchBrowser } from '../support/browser';
import { showPage } from '../support/stub-host';

describe('the pages, on an answer from documents', () => {
  const engine = new Engine();
  after(() => engine.dispose());

  (CHROMIUM ? it : it.skip)("keep a sentence's own words legible, and link its passage", async () => {
    const file = path.join(__dirname, '../../examples/ferry-answer.trace');
    const trace = (await engine.runs.trace(file, { record: 0, trace: 0 }))!;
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
    const browser = await launchBrowser();
    try {
      const { page } = await showPage<CritiqueView>(browser, 'critique', {
        answer: ({ type }) => (type === 'ready' ? [view] : []),
      });
      const word = await page.getByTitle('In no passage').filter({ hasText: 'railcard' }).boundingBox();
      assert.ok(word!.width > 30);
      await page.getByRole('button', { name: 'The crossing takes 45 minutes.' }).waitFor();
    } finally {
      await browser.close();
    }
  });

  it('filter by an expected answer that is in no passage', async () => {
    const record = { question: 'Who built it?', contexts: ['Ada Ames built it.'], response: 'Ames did.' };
    const text = ['Ada Ames', 'Bo Bell']
      .map((reference) => JSON.stringify({ ...record, reference }))
      .join('\n');
    const { traces } = (await engine.checkText(text, { name: 'a.jsonl' }))!;
    assert.deepEqual(
      traces.map((trace) => FILTERS.unretrieved.holds({ ...rowResultOf(trace), score: null })),
      [false, true],
    );
  });
});
