import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { eventually } from '../support/eventually';
import { SLIPPED_DOCUMENT, SOUND_DOCUMENT } from '../support/plums';
import { describeWithShared, sharedPath } from '../support/shared';
import type { Workbench } from './support/workbench';

export function traceDocumentTests(workbench: Workbench) {
  const textShows = (text: RegExp) => eventually(async () => assert.match(await workbench.text(), text));

  describeWithShared('a ProcessBench trace', () => {
    beforeEach(async () => {
      workbench.write('base-three.trace', processBenchDocument('math-8', '53'));
      await workbench.open('base-three.trace');
      await workbench.gutterShows(/^[✓·○] \d+,[✓·○] \d+,✗ 0,↳$/);
    });

    it('shows the step that people labelled wrong, explains it and fixes it in one undoable edit', async () => {
      await eventually(async () =>
        assert.match(await workbench.underlined(), /^1 \\cdot 3\^3 .* = 81 \+ 18 \+ 6 \+ 2$/),
      );
      await workbench.lens('first error in step 3 · answer 107, expected 53 · Critique').waitFor();
      await workbench.status.filter({ hasText: '✗ 0' }).waitFor();

      await workbench.page.keyboard.press('Alt+n');
      const hover = await workbench.hover(/Step 3 · incorrect, by a check · score 0[^]*The scorer gives it/);
      await workbench.glance('hover');
      assert.match(await hover.innerText(), /is 53\b[^]*Unsafe fix: .*The answer becomes 53, as expected/);

      await workbench.quickFix(/carry it through \(unsafe: preview\)/);
      await workbench.notification('The answer becomes 53').getByRole('button', { name: 'Apply' }).click();
      await textShows(/= 53 \\\).*age is 53 years.*final answer is 53\./);
      await workbench.lens(/^no error found.*answer 53, as expected/).waitFor();
      assert.equal(await workbench.underlined(), '');
      await workbench.page.keyboard.press('Control+z');
      await textShows(/81 \+ 18 \+ 6 \+ 2 = 107.*age is 107 years.*final answer is 107\./);
    });

    it('has a critique with a chart and typeset maths, whose selection is linked both ways', async () => {
      const { panel, page } = workbench;
      const selected = (step: string) => panel.locator('.step.selected h2', { hasText: step }).waitFor();
      await workbench.openCritique();
      await panel.locator('h1', { hasText: 'first error in step 3' }).waitFor();
      assert.match(
        (await panel.locator('.chart .value').allInnerTexts()).join(),
        /^[✓·○] \d+,[✓·○] \d+,✗ 0,↳$/,
      );
      assert.match(await panel.locator('.step').nth(2).locator('.finding').innerText(), /is 53\b/);
      await panel.locator('.step .underline-error .katex').waitFor();

      await panel.locator('.chart .column').nth(1).click();
      await page.keyboard.press('ArrowDown');
      await page.keyboard.press('ArrowDown');
      await selected('Step 4');
      await page.keyboard.press('Enter');
      await page.locator('.monaco-editor.focused').waitFor();
      await page.locator('.statusbar-item', { hasText: 'Ln 9, Col 1' }).waitFor();
      await workbench.goTo(7, 160);
      await selected('Step 3');
      assert.deepEqual(workbench.violations, []);

      if (process.env.STEPLINT_SCREENSHOTS) await takeScreenshots(workbench);
    });
  });

  describe('a trace document', () => {
    it('is checked when it is pasted into a new editor, and again as it is typed in', async () => {
      await workbench.run('File: New Untitled Text File');
      await workbench.activeTab.filter({ hasText: 'Untitled' }).waitFor();
      await workbench.paste(SOUND_DOCUMENT);
      await workbench.gutterShows(/^[✓·] \d+,[✓·] \d+,[✓·] \d+$/);
      await workbench.goTo(4, '2. That is 7 * 12 = 84'.length + 1);
      await workbench.page.keyboard.type('0');
      await eventually(async () => assert.match(await workbench.underlined(), /^7 \* 12 = 840/));
      await workbench.gutterShows(/^[✓·] \d+,✗ 0,/);
    });

    it("visits a wrong answer's suspects in the order that the lens gives", async () => {
      workbench.write('suspects.trace', SOUND_DOCUMENT.replace('Reference: 79', 'Reference: 80'));
      await workbench.open('suspects.trace');
      await workbench.gutterShows(/^\?,\?,\?$/);
      const order = /look at (\d), (\d), (\d)/.exec(
        (await workbench.lens('look at').innerText()).replace(/\s/g, ' '),
      )!;
      for (const step of order.slice(1)) {
        await workbench.page.keyboard.press('Alt+n');
        await workbench.statusShows(`Ln ${Number(step) + 2},`);
      }
    });

    it('previews a carried fix, and changes nothing until it is applied', async () => {
      workbench.write('plums.trace', SLIPPED_DOCUMENT);
      await workbench.open('plums.trace');
      await workbench.gutterShows(/✗ 0,↳$/);
      await workbench.page.keyboard.press('Alt+n');
      await workbench.quickFix('Preview the fix');
      const side = (name: string) => workbench.page.locator(`.monaco-diff-editor .editor.${name}`);
      await side('modified')
        .filter({ hasText: /84\s-\s5\s=\s79/ })
        .waitFor();
      await side('original')
        .filter({ hasText: /88\s-\s5\s=\s83/ })
        .waitFor();
      await workbench.glance('preview');
      await workbench.notification('The answer becomes 79').getByRole('button', { name: 'Apply' }).click();
      await workbench.lens(/^no error found/).waitFor();
      await workbench.run('File: Save');
      await eventually(() => assert.equal(workbench.read('plums.trace'), SOUND_DOCUMENT));
    });

    it('previews an unsafe fix with its doubts marked, and keeps marked what it did not reach', async () => {
      workbench.write(
        'hall.trace',
        'Problem: A hall has 8 rows of 7 chairs. Another 54 are in a store. How many are there?\n\n' +
          '1. The hall has 8 * 7 = 54 chairs.\n2. Together that is 54 + 54 = 108 chairs.\n3. So there are 108.\n',
      );
      await workbench.open('hall.trace');
      await workbench.gutterShows(/^✗ 0,/);
      await workbench.page.keyboard.press('Alt+n');
      await workbench.quickFix(/Use 56 \(unsafe: preview\)/);
      await workbench.page.locator('.monaco-diff-editor .editor.modified .squiggly-warning').nth(3).waitFor();
      await workbench.glance('unsafe-preview');
      await workbench.notification('another 54').getByRole('button', { name: 'Apply' }).click();
      await workbench.gutterShows(/^[✓·○] \d+,✗ \d+,↳$/);
      await workbench.glance('unsafe-taken');
      await workbench.run('File: Save');
    });

    it("keeps a trace's markup as text in the critique, and fixes from there", async () => {
      const markup = '<img src=x> [a](command:b) $\\href{c}{d}$';
      workbench.write('markup.trace', SLIPPED_DOCUMENT.replace('1. There', `1. ${markup} There`));
      await workbench.open('markup.trace');
      await workbench.openCritique();
      const { panel } = workbench;
      await panel.locator('.step', { hasText: '<img src=x> [a](command:b)' }).waitFor();
      assert.equal(await panel.locator('main img, main a').count(), 0);
      await panel.locator('vscode-button', { hasText: 'Use 84' }).click();
      await panel.locator('h1', { hasText: 'answer 79, as expected' }).waitFor();
    });

    it('dismisses a finding for good, and recovers by itself when the server is killed', async () => {
      workbench.write(
        'dismiss.trace',
        'Problem: What is 6 * 7 + 9 * 9?\n\n1. First, 6 * 7 = 43.\n2. Then 9 * 9 = 82.\n',
      );
      await workbench.open('dismiss.trace');
      await workbench.gutterShows(/^✗ 0,✗ 0$/);
      await workbench.page.keyboard.press('Alt+n');
      await workbench.quickFix('Dismiss this false-equation');
      await workbench.lens(/^1 dismissed · first error in step 2/).waitFor();
      assert.match(workbench.read('steplint.dismissed'), /"quote":"6 \* 7 = 43"/);

      const [server] = workbench
        .processes()
        .filter(({ command }) => command.includes('dist/language-server'));
      process.kill(server.pid, 'SIGKILL');
      workbench.write('dismiss.trace', workbench.read('dismiss.trace').replace('82', '81'));
      await workbench.lens(/^1 dismissed · no other error found/).waitFor();
    });

    it('is still scored after the model process dies', async () => {
      await workbench.open('mole-ratio.trace');
      await workbench.gutterShows(/✗ 0,↳$/);
      const [model] = workbench.processes().filter(({ command }) => command.includes('dist/model-process'));
      process.kill(model.pid, 'SIGKILL');
      await workbench.open('self-correction.cot');
      await workbench.lens(/^no error found · weakest: step \d+ · answer 774, as expected/).waitFor();
      await workbench.gutterShows(/↺/);
      await workbench.glance('thinking');
    });
  });
}

function processBenchDocument(id: string, reference: string) {
  const lines = readFileSync(sharedPath('data/dev/processbench.jsonl'), 'utf8').trim().split('\n');
  const { problem, steps, label } = lines.map((line) => JSON.parse(line)).find((record) => record.id === id);
  assert.equal(label, 2);
  const numbered = (steps as string[]).map((step, index) => `Step ${index + 1}: ${step}`);
  return `${[`Problem: ${problem}`, ...numbered, `Reference: ${reference}`].join('\n\n')}\n`;
}

async function takeScreenshots(workbench: Workbench) {
  for (const [theme, bodyClass, file] of [
    ['Default High Contrast', 'hc-black', 'out/screenshots/high-contrast.png'],
    ['Dark Modern', 'vs-dark', 'out/screenshots/dark.png'],
    ['Light Modern', 'vs', 'out/screenshots/light.png'],
  ]) {
    await workbench.useTheme(theme, bodyClass);
    await workbench.panel.locator(`body[data-vscode-theme-id="${theme}"]`).waitFor();
    await workbench.page.mouse.move(0, 0);
    await workbench.screenshot(file);
  }
}
