import assert from 'node:assert/strict';
import { eventually } from '../support/eventually';
import type { Workbench } from './support/workbench';

export function answerTests(workbench: Workbench) {
  describe('an answer from documents', () => {
    it("shows a sentence's source in the hover and the panel, and goes there", async () => {
      const { page, panel } = workbench;
      await workbench.run('steplint: Open a Sample Answer from Documents');
      await workbench.lens('Critique').waitFor({ timeout: 120_000 });
      await workbench.openCritique();
      await panel.locator('.in-no-passage', { hasText: 'railcard' }).waitFor();
      await panel.getByRole('button', { name: 'The crossing takes 45 minutes.' }).waitFor();

      await workbench.editor.click();
      await workbench.goTo(9, 85);
      await workbench.hover(/Passage 1: “The crossing takes 45 minutes\.”/);
      await workbench.glance('answer');
      await page.keyboard.press('Escape');
      await page.keyboard.press('F12');
      await page.locator('.statusbar-item', { hasText: 'Ln 2, Col 87' }).waitFor();
      await eventually(async () => assert.equal(await workbench.underlined(), '[5]'));
      assert.deepEqual(workbench.violations, []);
    });
  });
}
