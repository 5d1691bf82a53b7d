import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { eventually } from '../support/eventually';
import { describeWithShared, sharedPath } from '../support/shared';
import type { Workbench } from './support/workbench';

export function agentTests(workbench: Workbench) {
  describeWithShared('a failed run of tau-bench', () => {
    it('opens from the explorer on the call that differs, outlined, and with its system prompt folded', async () => {
      const { panel, page } = workbench;
      workbench.write(
        'airline.json',
        readFileSync(sharedPath('samples/agents/tau-bench/airline-gpt-4o.json')),
      );
      await workbench.open('airline.json');
      await workbench.run('steplint: Explore Run');
      await panel.getByRole('row').filter({ hasText: 'unexpected-call' }).dblclick();
      await workbench.activeTab.filter({ hasText: '11_1.trace' }).waitFor();
      await eventually(async () => assert.equal(await workbench.underlined(), '"flight_type": "round_trip"'));
      await workbench.hover(/flight_type is "round_trip", where "one_way" is expected/);
      await page.keyboard.press('Escape');
      await page.locator('.breadcrumbs-control', { hasText: '✗ 0 book_reservation' }).waitFor();

      await workbench.goTo(1);
      await eventually(async () => assert.match(await workbench.text(), /\[System\].{0,80}\[Run turn 1\]/));
      assert.deepEqual(workbench.violations, []);
    });
  });
}
