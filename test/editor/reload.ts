import { FIG_RUNS, jsonLines, STEP } from '../support/figs';
import { stockRecord, stockRun } from '../support/made-up-runs';
import { recordOf, SLIPPED_STEPS } from '../support/plums';
import type { Workbench } from './support/workbench';

export function reloadTests(workbench: Workbench) {
  const row = (text: string) => workbench.panel.getByRole('grid').getByRole('row').filter({ hasText: text });
  const isSelected = (text: string) =>
    row(text).and(workbench.panel.locator('[aria-selected=true]')).waitFor();
  const show = (title: string) => workbench.page.locator('.tab', { hasText: title }).last().click();

  describe('a window that is reloaded', () => {
    it('brings back each page with its selection, filter and order, and a record on its trace', async () => {
      const later = stockRun(4, { 2: 'slip', 3: 'slip' });
      workbench.write('earlier.jsonl', stockRun(4));
      workbench.write('later.jsonl', later);
      workbench.write('two.jsonl', jsonLines(FIG_RUNS) + stockRecord(1, 'none'));
      workbench.write('marked.jsonl', recordOf('marked', SLIPPED_STEPS, { label: 1 }));
      workbench.write('run.jsonl.steplint-labels', '');
      await workbench.open('marked.jsonl');
      await workbench.run('steplint: Show Trust Report');
      await workbench.pick('Which labels?', /^marked/);
      await workbench.panel.getByText('Labelled traces: 1.').waitFor();

      await workbench.open('two.jsonl');
      await workbench.run('steplint: Show Credit Tree');
      await workbench.panel.locator('.branch', { hasText: STEP.plus }).waitFor();
      await workbench.panel.getByLabel('Problem').selectOption({ index: 1 });
      await workbench.panel.locator('.branch', { hasText: '1 of 1 right' }).waitFor();

      await workbench.open('later.jsonl');
      await workbench.run('steplint: Compare Runs');
      await workbench.pick('The old run', /^earlier/);
      await row('stock-3').click();

      await workbench.open('later.jsonl');
      await workbench.run('steplint: Rank Samples');
      await workbench.panel.getByLabel('Pick by').selectOption('vote');
      await row('Farid').click();

      await workbench.open('later.jsonl');
      await workbench.run('steplint: Explore Run');
      await workbench.panel.getByText('Wrong answer').first().click();
      await workbench.panel.getByRole('button', { name: 'Length' }).click();
      await row('stock-3').dblclick();
      await workbench.statusShows('Record 3 of 4');

      workbench.write('later.jsonl', stockRecord(9, 'slip') + later);
      workbench.write('earlier.jsonl', stockRecord(9, 'none') + stockRun(4));
      await workbench.reload();
      await workbench.panel.getByText('3 of 5 traces', { exact: true }).waitFor();
      await workbench.panel.locator('[aria-sort=ascending]', { hasText: 'Length' }).waitFor();
      await isSelected('stock-3');
      await workbench.statusShows('Record 4 of 5');
      await workbench.glance('explorer-reloaded');

      await show('Ranking: later.jsonl');
      await isSelected('Farid');
      await workbench.panel
        .locator('option:checked', { hasText: 'Majority vote' })
        .waitFor({ state: 'attached' });
      await workbench.glance('ranking-reloaded');

      await show('earlier.jsonl → later.jsonl');
      await isSelected('stock-3');
      await workbench.panel.getByRole('region', { name: 'The new trace' }).waitFor();
      await workbench.glance('comparison-reloaded');

      await show('Trust');
      await workbench.panel.getByText('Labelled traces: 1.').waitFor();

      await show('Credit: two.jsonl');
      await workbench.panel
        .locator('option:checked', { hasText: '1 of 1 right' })
        .waitFor({ state: 'attached' });
      await workbench.panel.locator('.branch', { hasText: '1 of 1 right' }).waitFor();
    });
  });
}
