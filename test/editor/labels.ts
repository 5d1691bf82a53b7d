import assert from 'node:assert/strict';
import { eventually } from '../support/eventually';
import { recordOf, SLIPPED_DOCUMENT, SLIPPED_STEPS, SOUND_STEPS } from '../support/plums';
import type { Workbench } from './support/workbench';

export function labelTests(workbench: Workbench) {
  const press = (key: string) => workbench.page.keyboard.press(key);
  const status = () => workbench.page.locator('.statusbar-item[id="steplint.steplint.labelling"]');
  const statusShows = (text: string) => status().filter({ hasText: text }).waitFor();

  /** The words drawn after the steps, from top to bottom. */
  async function labelsShow(...expected: string[]) {
    const drawn = () =>
      workbench.editor.locator('.view-line span[class*="TextEditorDecorationType"]').evaluateAll((elements) =>
        elements
          .sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top)
          .map((element) => /\w+/.exec(getComputedStyle(element, '::after').content)?.[0])
          .filter((word) => word !== 'none'),
      );
    await eventually(async () => assert.deepEqual(await drawn(), expected));
  }

  async function stop() {
    await status().click();
    await status().waitFor({ state: 'hidden' });
  }

  describe('labelling', () => {
    it('labels steps with one key, hides scores, undoes, and finds the labels and the critique after a reload', async () => {
      workbench.write('labelled.trace', SLIPPED_DOCUMENT);
      await workbench.open('labelled.trace');
      await workbench.gutterShows(/^[✓·] \d+,✗ 0,↳$/);
      await workbench.pressTitleButton('Label Steps');
      await statusShows('3 steps to label');
      await press('h');
      await workbench.gutterShows(/^–,–,–$/);
      await eventually(async () => assert.equal(await workbench.underlined(), ''));

      const servers = () =>
        workbench.processes().filter(({ command }) => command.includes('language-server'));
      const [{ pid: killed }] = servers();
      process.kill(killed, 'SIGKILL');
      await eventually(() => assert.ok(servers().some(({ pid }) => pid !== killed)));
      // Only the new server can see a second trace.
      workbench.write('labelled.trace', `${SLIPPED_DOCUMENT}\nProblem: What is 2 + 2?\n\n1. 2 + 2 = 5.\n`);
      await workbench.gutterShows(/^–,–,–,–$/);
      workbench.write('labelled.trace', SLIPPED_DOCUMENT);
      await workbench.gutterShows(/^–,–,–$/);
      await statusShows('3 steps to label');

      // The proved slip is the most certain, so it comes last.
      for (const key of ['x', 'Enter', 'Backspace', 'n', 'N', 'g']) await press(key);
      await labelsShow('neutral', 'good', 'neutral');
      await press('u');
      await labelsShow('neutral', 'neutral');
      await press('b');
      await labelsShow('neutral', 'bad', 'neutral');
      await workbench.glance('labelling');
      await press('h');
      await workbench.gutterShows(/^[✓·] \d+,✗ 0,↳$/);
      assert.doesNotMatch((await workbench.activeTab.getAttribute('class')) ?? '', /dirty/);

      workbench.write(
        'labelled.trace',
        `Problem: What is 2 + 2?\n\n1. 2 + 2 = 4.\n\nAnswer: 4\n\n${SLIPPED_DOCUMENT}`,
      );
      await workbench.openCritique();
      const firstStep = workbench.panel.getByRole('heading', { name: 'Step 1' });
      await firstStep.waitFor();
      await workbench.reload();
      await firstStep.waitFor();
      await workbench.glance('critique-reloaded');
      await workbench.open('labelled.trace');
      await workbench.gutterShows(/^[✓·] \d+,[✓·] \d+,✗ 0,↳$/);
      await labelsShow('neutral', 'bad', 'neutral');
    });

    it('opens the record that is to be labelled, although unsaved edits have moved it, and stops in another file', async () => {
      workbench.write('moved.jsonl', recordOf('wanted', SOUND_STEPS));
      await workbench.open('moved.jsonl');
      await workbench.gutterShows(/^[✓·] \d+$/);
      await workbench.paste(`${recordOf('pasted', SLIPPED_STEPS)}\n`);
      await workbench.gutterShows(/^✗ 0,[✓·] \d+$/);
      await workbench.run('steplint: Label Steps');
      await workbench.activeTab.filter({ hasText: 'wanted.trace' }).waitFor();
      await status().waitFor();
      await workbench.open('mole-ratio.trace');
      await status().waitFor({ state: 'hidden' });
    });

    it('goes through the records of a data file, and reports on their labels', async () => {
      const records = [recordOf('slipped', SLIPPED_STEPS), recordOf('sound', SOUND_STEPS)];
      workbench.write('run.jsonl.steplint-labels', '');
      workbench.write('to-label.jsonl', records.join('\n'));
      await workbench.open('to-label.jsonl');
      await workbench.pressTitleButton('Open Traces');
      await workbench.gutterShows(/^[✓·] \d+,✗ 0,↳$/);
      await workbench.pressTitleButton('Label Steps');
      await statusShows('3 steps to label');
      for (const key of ['g', 'g', 'b']) await press(key);
      await workbench.activeTab.filter({ hasText: 'sound.trace' }).waitFor();
      await statusShows('3 steps to label');
      for (const key of ['g', 'g', 'g']) await press(key);
      await labelsShow('good', 'good', 'good');
      await workbench.notification('No step is left').waitFor();
      await stop();
      assert.equal(workbench.read('to-label.jsonl'), records.join('\n'));

      await workbench.run('steplint: Show Trust Report');
      await workbench.pick('Which labels?', /^to-label/);
      await workbench.panel.getByText('Labelled traces: 2. Step labels: 6 by a person.').waitFor();
      await workbench.panel.getByText('Calibrate to These Labels').click();
      await workbench.panel.getByText('There are too few labels').waitFor();
      await workbench.glance('trust');
      assert.deepEqual(workbench.violations, []);
    });
  });
}
