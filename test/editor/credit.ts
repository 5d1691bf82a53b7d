import assert from 'node:assert/strict';
import { eventually } from '../support/eventually';
import { FIG_RUNS, jsonLines, STEP } from '../support/figs';
import { SCRIPTED_MODEL, startScriptedJudge, type ScriptedJudge } from '../support/scripted-judge';
import { policyWith, walk } from '../support/scripted-policy';
import type { Workbench } from './support/workbench';

export function creditTests(workbench: Workbench) {
  describe('credit and rollouts', () => {
    let policy: ScriptedJudge;
    before(
      async () => void (policy = await startScriptedJudge(policyWith((length) => (length <= 2 ? 0.8 : 0)))),
    );
    after(() => policy.close());

    it('draws the tree of a file, whose fork opens the text at that step, and follows the file', async () => {
      const { panel, page } = workbench;
      workbench.write('figs.jsonl', jsonLines(FIG_RUNS.filter(({ id }) => id !== 'e')));
      await workbench.open('figs.jsonl');
      await workbench.run('steplint: Show Credit Tree');
      const fork = panel.locator('.branch.fork', { hasText: '0 of 2 right' });
      await fork.filter({ hasText: STEP.plus }).waitFor();
      assert.equal(await panel.locator('.map .box').count(), 4);
      await fork.getByRole('button', { name: 'Step 2' }).click();
      await workbench.activeTab.filter({ hasText: 'b.trace' }).waitFor();
      await workbench.picture('credit');
      await eventually(async () => {
        await page.keyboard.press('Control+c');
        assert.match(await page.evaluate(() => navigator.clipboard.readText()), /6 \+ 14 = 20/);
      });

      await panel.locator('vscode-button', { hasText: 'Export pairs' }).click();
      await page.locator('.quick-input-title', { hasText: 'Export Preference Pairs' }).waitFor();
      await eventually(async () =>
        assert.match(await page.locator('.quick-input-box input').inputValue(), /figs-pairs\.jsonl$/),
      );
      await page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
      await workbench.notification('Exported 2 preference pairs').waitFor();
      assert.match(workbench.read('figs-pairs.jsonl'), /"chosen":"That makes 6 \* 14/);

      workbench.write('figs.jsonl', jsonLines(FIG_RUNS));
      await panel.locator('.branch', { hasText: '2 of 3 right' }).waitFor();
      assert.deepEqual(workbench.violations, []);
    });

    it('states the cost of rollouts, marks the step that leads nowhere, and saves labels', async () => {
      const { problem, steps } = walk(7);
      workbench.write(
        'walk.trace',
        `Problem: ${problem}\n\n${steps.join('\n\n')}\n\nAnswer: 7\n\nReference: 42\n`,
      );
      await workbench.open('walk.trace');
      await workbench.gutterShows(/./);
      await workbench.run('steplint: Choose Your Model');
      await workbench.chooseServer('Which model should answer?', policy.url, SCRIPTED_MODEL);
      await workbench.statusShows('your model is');
      await workbench.run('steplint: Roll Out');
      await workbench.pick('How far should', /leads nowhere.*24 to 32 calls/);
      const result = workbench.notification('Step 3 leads nowhere');
      await result.waitFor();
      const marks = () =>
        workbench.editor
          .locator('.view-line span[class*="TextEditorDecorationType"]')
          .evaluateAll((spans) =>
            spans
              .map(
                (span) =>
                  `${span.closest('.view-line')!.textContent}${getComputedStyle(span, '::after').content}`,
              )
              .join('\n'),
          );
      await eventually(async () => assert.match(await marks(), /stride\s3\."⊘ leads nowhere · 0 of 8 right/));
      await workbench.glance('rollouts');
      await result.getByRole('button', { name: 'Save as Labels' }).click();
      await eventually(() =>
        assert.match(
          workbench.read('walk.trace.steplint-labels'),
          /"step":2,"label":"incorrect","by":"rollouts"/,
        ),
      );
      await workbench.goTo(3);
      await workbench.page.keyboard.type('Now ');
      await eventually(async () => assert.doesNotMatch(await marks(), /leads nowhere/));
    });
  });
}
