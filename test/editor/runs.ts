import assert from 'node:assert/strict';
import { appendFileSync, cpSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { eventually } from '../support/eventually';
import { EVERY_FLAW, type Flaw, stockRecord, stockRun } from '../support/made-up-runs';
import type { Workbench } from './support/workbench';

const OLD_FLAWS: Record<number, Flaw> = { 4: 'cut-off', 6: 'misread', 15: 'slip', 23: 'late-slip' };
const NEW_FLAWS: Record<number, Flaw> = {
  ...EVERY_FLAW,
  ...{ 9: 'late-slip', 12: 'masked', 14: 'slip', 17: 'late-slip', 22: 'slip', 27: 'cut-off', 31: 'slip' },
  ...{ 34: 'late-slip', 38: 'misread' },
};

export function runTests(workbench: Workbench) {
  const row = (name: string | RegExp) => workbench.panel.getByRole('row').filter({ hasText: name });
  const says = (text: string | RegExp) => workbench.panel.getByText(text).first().waitFor();
  const selected = (text: string) =>
    workbench.panel.getByRole('row', { selected: true }).filter({ hasText: text }).waitFor();

  describe('a whole run', () => {
    it('is explored: filtered, opened at the suspect step, exported, and followed as it grows', async () => {
      workbench.write('stock.jsonl', stockRun(40, NEW_FLAWS));
      await workbench.open('stock.jsonl');
      await workbench.clickUntil(
        workbench.lens('Explore run'),
        workbench.activeTab.filter({ hasText: 'Run: stock.jsonl' }),
      );
      await says('40 traces · 70% right of 40 graded');
      await workbench.picture('explorer');

      await workbench.panel.getByText('Right answer, wrong step').click();
      await says('2 of 40 traces');
      await workbench.panel.getByText('Export records…').click();
      await workbench.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
      await workbench.notification('Exported 2 traces to stock-filtered.jsonl').waitFor();
      assert.equal(
        workbench.read('stock-filtered.jsonl'),
        stockRecord(3, 'masked') + stockRecord(12, 'masked'),
      );

      appendFileSync(workbench.path('stock.jsonl'), stockRecord(41, 'masked'));
      await row('stock-41').dblclick();
      await workbench.activeTab.filter({ hasText: 'stock-41.trace' }).waitFor();
      await workbench.editor.locator('.squiggly-error').first().waitFor();
      assert.equal(await workbench.page.locator('.editor-group-container').count(), 2);
      await workbench.glance('explorer-open');
      await eventually(async () => {
        await workbench.page.keyboard.press('Control+c');
        assert.match(
          await workbench.page.evaluate(() => navigator.clipboard.readText()),
          /The delivery brings/,
        );
      });
      assert.deepEqual(workbench.violations, []);
    });

    it('follows the subfolders of a folder, and keeps the selection and the tab on a trace that moves', async () => {
      mkdirSync(workbench.path('nightly'));
      await workbench.run('steplint: Explore Run');
      await workbench.pick('The run to explore', /A folder…/);
      await workbench.chooseFolder('nightly');
      await says('No trace found');
      mkdirSync(workbench.path('nightly/a'));
      workbench.write('nightly/a/part.jsonl', stockRun(3, { 2: 'slip' }));
      await says('3 traces');
      await row('stock-2').dblclick();
      await workbench.statusShows('Record 2 of 3');

      workbench.write('nightly/a/part.jsonl', stockRecord(9, 'none') + stockRun(3, { 2: 'slip' }));
      await says('4 traces');
      await selected('stock-2');
      await workbench.statusShows('Record 3 of 4');
      assert.match(await workbench.text(), /Dalia has 154/);

      cpSync(workbench.path('nightly/a'), workbench.path('nightly/b'), { recursive: true });
      await says('8 traces in 2 files');
      renameSync(workbench.path('nightly/b'), workbench.path('nightly/c'));
      await workbench.panel.getByRole('searchbox').fill('c/part');
      await says('4 of 8 traces');
      rmSync(workbench.path('nightly/a'), { recursive: true });
      await says('4 traces · 75% right');
      await workbench.page.getByText('The file no longer has this trace').waitFor();
      await workbench.glance('gone');
    });

    it('is compared with another, and a pair is shown from where it parts', async () => {
      workbench.write('prompt-v1.jsonl', stockRun(41, OLD_FLAWS));
      workbench.write('prompt-v2.jsonl', stockRun(40, NEW_FLAWS));
      await workbench.open('prompt-v2.jsonl');
      await workbench.run('steplint: Compare Runs');
      await workbench.pick('The old run', /^prompt-v1/);
      await says('40 pairs: 10 worse, 2 better in the new run · 1 trace with no partner');
      await row('stock-22').click();
      await says(/stock-22.*they part at step 2/);
      await workbench.panel
        .getByRole('region', { name: 'The new trace' })
        .getByText(/is 64, not 74/)
        .waitFor();
      await workbench.picture('comparison');

      workbench.write('prompt-v2.jsonl', stockRun(40));
      await says('has changed since');
      await workbench.panel.getByText('Swap old and new').click();
      await says('40 pairs: 4 worse, 0 better');
      await workbench.activeTab.filter({ hasText: 'prompt-v2.jsonl → prompt-v1.jsonl' }).waitFor();
      await workbench.panel.getByRole('button', { name: 'Open the new trace' }).click();
      await workbench.activeTab.filter({ hasText: 'stock-4.trace' }).waitFor();
      assert.deepEqual(workbench.violations, []);
    });

    it('has its samples ranked', async () => {
      const flaws = ['slip', 'none', 'slip'] as const;
      workbench.write(
        'samples.jsonl',
        flaws.map((flaw, index) => stockRecord(1, flaw, `try-${index}`)).join(''),
      );
      await workbench.open('samples.jsonl');
      await workbench.run('steplint: Rank Samples');
      await row('The pick').filter({ hasText: 'try-1' }).waitFor();
      await workbench.glance('ranking');
      await workbench.panel.getByLabel('Pick by').selectOption('vote');
      await says('the pick is right in 0.0%');
    });
  });
}
