import assert from 'node:assert/strict';
import { eventually } from '../support/eventually';
import type { Workbench } from './support/workbench';

export function newcomerTests(workbench: Workbench) {
  describe('a newcomer', () => {
    it('leads from the walkthrough to a sample beside it, and to the fix of its slip', async () => {
      await workbench.run('Welcome: Open Walkthrough');
      await workbench.pick('Select a walkthrough', /Get started with steplint/);
      await workbench.panel.getByText('only builds on a wrong step').waitFor();
      await workbench.glance('walkthrough');
      await workbench.page.locator('.monaco-button', { hasText: 'Open a Sample Trace' }).click();
      await workbench.gutterShows(/✗ 0/);
      await workbench.page.keyboard.press('Alt+n');
      await workbench.quickFix(/Use 4\.5 and carry it through(?! \(unsafe)/);
      await workbench.lens('answer 144, as expected').waitFor();
      await workbench.page.getByText('Find where an agent went wrong').waitFor();
    });

    it('checks and scores, and holds back judges and other scorers', async () => {
      await workbench.page.locator('.statusbar-item', { hasText: 'Restricted Mode' }).waitFor();
      await workbench.open('mole-ratio.trace');
      await workbench.gutterShows(/^[✓·] \d+.*✗ 0,↳$/);
      await eventually(async () => assert.notEqual(await workbench.underlined(), ''));
      await workbench.lens('first error in step 3').waitFor();
      await workbench.run('steplint: Choose Judge');
      await workbench.notification('Judges wait until you trust this workspace').waitFor();
      await workbench.run('steplint: Choose Scorer');
      await workbench.pick('Which model should score', /served by vLLM/);
      await workbench.notification('Other scorers wait until you trust this workspace').waitFor();
      await workbench.glance('untrusted');
    });
  });
}
