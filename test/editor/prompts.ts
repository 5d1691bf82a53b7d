import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { eventually } from '../support/eventually';
import { SCRIPTED_MODEL, type ScriptedJudge, startScriptedJudge } from '../support/scripted-judge';
import { SHOP_CURE, SHOP_PROMPT, shopkeeper } from '../support/shopkeeper';
import type { Workbench } from './support/workbench';

/** The first of these chooses the model that the second uses. */
export function promptTests(workbench: Workbench) {
  describe('a prompt', () => {
    let model: ScriptedJudge;
    const dialog = (text: RegExp) => workbench.page.locator('.monaco-dialog-box', { hasText: text });
    const press = (text: RegExp, name: string) => dialog(text).getByRole('button', { name }).click();
    const says = (text: string | RegExp) => workbench.panel.getByText(text).first().waitFor();
    before(async () => void (model = await startScriptedJudge(shopkeeper)));
    after(() => model.close());

    it("is edited from the explorer, and tried on a model that is no workspace's choice", async () => {
      const { page, panel } = workbench;
      workbench.configure({ 'steplint.policy.endpoint': model.url, 'steplint.policy.model': 'planted' });
      await workbench.open('shop-run.jsonl');
      await workbench.pressTitleButton('Explore Run');
      await panel.getByRole('row').filter({ hasText: 'stock-2' }).click();
      await panel.getByText('Try a prompt…').click();
      await workbench.activeTab.filter({ hasText: 'shop-run-prompt.md' }).waitFor();
      await eventually(async () => assert.equal(await workbench.text(), SHOP_PROMPT));
      await page.keyboard.press('Control+End');
      await page.keyboard.insertText(`\n${SHOP_CURE}`);
      await workbench.lens('Try on stock-2').waitFor();
      await workbench.glance('prompt');

      await workbench.clickUntil(workbench.lens('Try on the failed'), page.getByText('Choose Your Model'));
      await workbench.glance('prompt-picker');
      await workbench.chooseServer('Which model should answer?', model.url, SCRIPTED_MODEL);
      await dialog(/8 calls to scripted-judge[^]*this machine/).waitFor();
      await workbench.glance('prompt-cost');
      assert.equal(model.calls.length, 0);
      model.script = (call) =>
        call.prompt.includes('candles') ? { status: 400, text: 'Not now.' } : shopkeeper(call);
      await press(/8 calls/, 'Try');
      await says(/7 pairs: 0 worse, 7 better/);
      await says('1 of 8 calls failed');
      await workbench.glance('prompt-tried');

      model.script = shopkeeper;
      await panel.getByText('Try those again').click();
      await press(/8 calls/, 'Try');
      await says(/8 pairs: 0 worse, 8 better.* 1 call/);
      assert.deepEqual(workbench.violations, []);
      workbench.configure({});
    });

    it('is improved, and stays as it is until the diff is applied', async () => {
      const { page } = workbench;
      await workbench.open('shop-run.jsonl');
      await workbench.run('steplint: Choose Judge');
      await workbench.chooseServer('Which model should critique?', model.url, SCRIPTED_MODEL);
      await workbench.notification('is your judge').waitFor();
      await workbench.run('steplint: Improve the Prompt');
      await dialog(/at most 200 calls/).waitFor();
      await workbench.glance('improve-cost');
      await press(/200 calls/, 'Improve');
      await workbench.activeTab.filter({ hasText: /Better: 0% → 100% held out \(\+\d/ }).waitFor();
      const side = (name: string) => page.locator(`.monaco-diff-editor .editor.${name}`);
      await side('modified')
        .filter({ hasText: /Check\seach/ })
        .waitFor();
      assert.doesNotMatch(await side('original').innerText(), /Check\seach/);
      await workbench.glance('improved');

      await workbench.notification('95% interval').getByRole('button', { name: 'Apply' }).click();
      await page.locator('.monaco-diff-editor').waitFor({ state: 'hidden' });
      await eventually(async () => assert.equal(await workbench.text(), `${SHOP_PROMPT} ${SHOP_CURE}`));
      assert.ok(!existsSync(workbench.path('shop-run-prompt.md')));
      await page.keyboard.press('Control+s');
      await eventually(() => assert.match(workbench.read('shop-run-prompt.md'), /Check each/));
      await page.locator('.editor-actions [aria-label^="Try a Prompt"]').waitFor();
    });
  });
}
