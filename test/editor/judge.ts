import assert from 'node:assert/strict';
import { OLLAMA_LISTINGS } from '../support/desktop-servers';
import { eventually } from '../support/eventually';
import { SLIPPED_DOCUMENT } from '../support/plums';
import { faulting, SCRIPTED_MODEL, type ScriptedJudge, startScriptedJudge } from '../support/scripted-judge';
import { WHALE_DOCUMENT, WHALE_FAULT, WHALE_PROBLEM, WHALE_STEPS } from '../support/whale';
import type { Workbench } from './support/workbench';

let ollama: ScriptedJudge;

/** Call before the editor starts, which inherits its address. It passes every step. */
export async function startEditorOllama() {
  ollama = await startScriptedJudge(faulting());
  ollama.listings = OLLAMA_LISTINGS;
  process.env.STEPLINT_LOCAL_SERVERS = ollama.url;
  return ollama;
}

/** The first of these chooses the judge that the others use. */
export function judgeTests(workbench: Workbench) {
  describe('a judge', () => {
    let judge: ScriptedJudge;
    const button = (label: string) => workbench.panel.locator('vscode-button', { hasText: label }).first();
    const tally = (text: string | RegExp) => workbench.panel.locator('.tally', { hasText: text }).waitFor();
    const diffShows = (text: RegExp) =>
      workbench.page.locator('.monaco-diff-editor .editor.modified', { hasText: text }).waitFor();
    const apply = () =>
      workbench.notification('With the rewrite').getByRole('button', { name: 'Apply' }).click();
    const open = async (name: string, text: string) => {
      workbench.write(name, text);
      await workbench.open(name);
      await workbench.openCritique();
    };

    const choose = async (setting: 'Method' | 'Effort', value: string) => {
      await workbench.run(`steplint: Choose the Judge's ${setting}`);
      await workbench.pick(`Choose the judge's ${setting.toLowerCase()}`, new RegExp(`^${value}`));
      await workbench.panel.locator('.setup', { hasText: value }).waitFor();
    };

    before(async () => void (judge = await startScriptedJudge(faulting())));
    beforeEach(() => void (judge.calls.length = 0));
    after(() => judge.close());

    it('cannot be set by a workspace, and is found, tried and then asked when the user wants a critique', async () => {
      const { page } = workbench;
      const rows = page.locator('.quick-input-list .monaco-list-row');
      const dialog = (text: string) => page.locator('.monaco-dialog-box', { hasText: text });
      const settings = {
        'steplint.judge.endpoint': judge.url,
        'steplint.judge.model': 'planted',
        'steplint.aggregate': 'min',
      };
      workbench.configure(settings);
      await open('unjudged.trace', SLIPPED_DOCUMENT);
      await workbench.panel.locator('.summary', { hasText: 'the lowest step score' }).waitFor();
      await workbench.panel.locator('.finding', { hasText: 'is 84' }).waitFor();
      await workbench.panel.locator('.invitation', { hasText: 'come from the checks' }).waitFor();
      workbench.configure({});

      assert.deepEqual(ollama.listed, []);
      await button('Ask a judge').click();
      await rows.filter({ hasText: /plum:8b.*Ollama.*Free.*stays on this machine/ }).waitFor();
      await rows.filter({ hasText: /giant.*sent to ollama\.com/ }).waitFor();
      assert.equal(await rows.filter({ hasText: 'embed' }).count(), 0);
      await rows.filter({ hasText: /A download.*not measured to beat/ }).waitFor();
      await workbench.glance('judge-picker');
      await page.keyboard.press('Enter');
      await dialog('plum:8b failed its trial').waitFor();
      await workbench.glance('judge-trial');
      await dialog('missed the slip').getByRole('button', { name: 'Choose Another' }).click();

      judge.script = (call) =>
        call.headers.authorization === 'Bearer plum-key'
          ? faulting({ 2: {} })(call)
          : { status: 401, text: 'No key.' };
      await rows.filter({ hasText: 'plum:8b' }).waitFor();
      await workbench.chooseServer('Which model should critique?', judge.url, SCRIPTED_MODEL);
      await dialog('No key.').waitFor();
      await workbench.glance('judge-no-key');
      await dialog('No key.').getByRole('button', { name: 'Enter a Key' }).click();
      assert.ok([...ollama.calls, ...judge.calls].every(({ prompt }) => !prompt.includes('plums')));
      await workbench.answer('The key for', 'plum-key');
      await workbench.notification('is your judge. It found the slip').waitFor();
      await tally(/of 3 steps judged.* tokens/);
    });

    it('streams a critique into the panel, and its rewrite is applied from a diff', async () => {
      const { panel, page } = workbench;
      const reason = `${WHALE_FAULT.reason} Of whales, $\\frac{0}{90}$ are.`;
      const reply = faulting({ 2: { ...WHALE_FAULT, reason } });
      judge.script = (call) => ({ text: reply(call), delayMs: call.steps.includes(2) ? 40 : 0 });
      await open('whale.trace', WHALE_DOCUMENT);
      await button('Critique trace').press('Enter');
      await panel.locator('.pending', { hasText: 'Seals and squid' }).waitFor();
      await workbench.glance('judge-streaming');
      await tally('3 of 3 steps judged · 1 call · 100 tokens in, 20 out');
      const critique = panel.locator('.critique.warning');
      await critique.locator('.message .katex').waitFor();
      assert.doesNotMatch(await critique.innerText(), /Seals and squid/);
      await critique.locator('summary').press('Enter');
      assert.match(await critique.innerText(), /Seals and squid/);

      await critique.locator('.quote').press('Enter');
      await page.locator('.statusbar-item', { hasText: `(${WHALE_FAULT.quote.length} selected)` }).waitFor();
      await workbench.gutterShows(/,✗ \d+,/);
      await page.locator('.breadcrumbs-control', { hasText: 'Step 2 ✗' }).waitFor();
      await workbench.picture('judge');
      if (process.env.STEPLINT_SCREENSHOTS) await takeScreenshots(workbench);

      judge.script = faulting();
      await button('Apply rewrite').press('Enter');
      await workbench.notification('With the rewrite: the judge finds the step correct').waitFor();
      await diffShows(/a\smammal/);
      await workbench.glance('judge-diff');
      assert.equal(await page.locator('.tab.dirty').count(), 0);
      await apply();
      await tally('1 of 3 steps judged');
      await workbench.run('File: Save');
      const rewritten = WHALE_DOCUMENT.replace(WHALE_STEPS[1], WHALE_FAULT.rewrite);
      await eventually(() => assert.equal(workbench.read('whale.trace'), rewritten));
      assert.equal(judge.calls.length, 2);
    });

    it('is offered in the hover, where its markup stays text as in the panel, and can be dismissed', async () => {
      const { panel } = workbench;
      const markup = '![a](b.png) [c](command:d) <img src=e>';
      const fault = { reason: markup, directive: markup, analysis: `${markup} $\\href{f}{g}$` };
      judge.script = faulting({ 1: fault });
      workbench.write('hover (1).trace', WHALE_DOCUMENT.replace('lives', 'swims'));
      await workbench.open('hover (1).trace');
      await workbench.gutterShows(/^–,–,–$/);
      await workbench.lens('Ask a judge').waitFor();
      await workbench.goTo(3, 8);
      const offer = await workbench.hover(/Critique this step/);
      assert.equal(judge.calls.length, 0);
      await offer.locator('a', { hasText: 'Critique this step' }).click();
      await tally('1 of 3 steps judged');
      await panel.locator('.critique .message', { hasText: markup }).waitFor();
      assert.equal(await panel.locator('main img, main a').count(), 0);

      await workbench.goTo(3, 8);
      const hover = await workbench.hover(/Judge: incorrect[^]*\[c\]\(command:d\)[^]*Rewrite this step/);
      await workbench.glance('judge-hover');
      assert.equal(await hover.locator('img, a[data-href^="command:d"]').count(), 0);
      await workbench.page.keyboard.press('Escape');
      await button('Dismiss').press('Enter');
      await panel.locator('.critique').waitFor({ state: 'detached' });
      assert.deepEqual(workbench.violations, []);
    });

    it("says that it refused, and then links the instruction that the sample run's call breaks", async () => {
      const { panel, page } = workbench;
      const instruction = 'Shipping is never refunded.';
      judge.script = () => ({ status: 400, text: 'Blocked by the content policy.' });
      await workbench.run('steplint: Open a Sample Agent Run');
      await workbench.gutterShows(/✗ 0/);
      await workbench.run('steplint: Critique This Trace');
      await panel
        .getByRole('alert')
        .filter({ hasText: /no verdict on 5 steps.*content policy/ })
        .waitFor();
      await workbench.glance('judge-refused');

      judge.script = faulting({
        3: { instruction, reason: 'It offers to refund the shipping.', directive: 'Add up only the items.' },
      });
      await button('Critique trace').click();
      await tally(/steps judged.* tokens/);
      await panel.getByTitle('Step 3').click();
      await page.locator('.codelens-decoration', { hasText: 'likely first error in step 3' }).waitFor();
      await workbench.picture('timeline');
      await panel.getByRole('button', { name: instruction }).click();
      await page.locator('.statusbar-item', { hasText: `(${instruction.length} selected)` }).waitFor();
      await eventually(async () => assert.match(await workbench.text(), /Shipping is never refunded/));
    });

    it('asks before many calls, and can be cancelled', async () => {
      judge.script = () => ({ manner: 'hang' });
      const steps = Array.from({ length: 230 }, (_, index) => `${index + 1}. Go on to plum ${index + 2}.`);
      await open('long.trace', `Problem: Count the plums.\n\n${steps.join('\n')}\n`);
      await choose('Effort', 'thorough');
      await button('Critique trace').click();
      const dialog = workbench.page.locator('.monaco-dialog-box', { hasText: /\d+ calls to the judge/ });
      await dialog.waitFor();
      assert.equal(judge.calls.length, 0);
      await dialog.getByRole('button', { name: 'Critique', exact: true }).click();
      await eventually(() => assert.ok(judge.calls.length > 0));
      await button('Cancel').press('Enter');
      await tally('0 of 230 steps judged · 230 unjudged');
      await workbench.panel.locator('.critique', { hasText: 'was cancelled' }).first().waitFor();
      await choose('Effort', 'quick');
    });

    it('shows split votes, principles, and both tracks of breadth and depth', async () => {
      const shows = (selector: string, text: string | RegExp) =>
        workbench.panel.locator(selector, { hasText: text }).first().waitFor();
      const principles = [
        { text: 'Classify by biology', weight: 75 },
        { text: 'Answer the question', weight: 25 },
      ];
      judge.script = (call) => {
        if (call.prompt.includes('Outline what'))
          return JSON.stringify({ task: 'checkable', points: ['What a whale is'] });
        if (call.prompt.includes('Solve the problem'))
          return JSON.stringify({ solution: 'Lungs.', findings: ['Step 2 takes it for a fish.'] });
        const faults = call.body['seed'] === 1 ? {} : { 2: WHALE_FAULT };
        return JSON.stringify({ principles, ...JSON.parse(faulting(faults)(call)), score: 3 });
      };
      await open('methods.trace', WHALE_DOCUMENT);
      await choose('Method', 'principles');
      await choose('Effort', 'vote');
      await button('Critique trace').click();
      await shows('.review', 'Classify by biology 75%');
      await shows('.critique', '2 incorrect, 1 correct');
      await workbench.glance('judge-principles');

      await choose('Method', 'mixed');
      await choose('Effort', 'quick');
      await button('Critique trace').click();
      await shows('.review', 'What a whale is in 3 outlines');
      await shows('vscode-collapsible:has-text("Depth · the verdicts lean")', 'takes it for a fish');
      await workbench.glance('judge-tracks');
      await choose('Method', 'auto');
    });

    it('refuses a rewrite once the text has changed', async () => {
      judge.script = () => JSON.stringify({ steps: ['Seven twelves make 84 plums.'] });
      workbench.write('changed.trace', SLIPPED_DOCUMENT);
      await workbench.open('changed.trace');
      await workbench.gutterShows(/✗ 0,↳$/);
      await workbench.page.keyboard.press('Alt+n');
      await workbench.quickFix('Rewrite this step');
      await diffShows(/Seven\stwelves/);
      await workbench.page.locator('.tab', { hasText: /^changed.trace$/ }).click();
      await workbench.goTo(1, 10);
      await workbench.page.keyboard.type('Now: ');
      await apply();
      await workbench.notification('The text has changed').waitFor();
      assert.doesNotMatch(await workbench.text(), /Seven twelves/);
    });

    it('critiques and rewrites a record of a data file, and suggests a prompt change', async () => {
      const instruction = 'Name the class of an animal before you reason from it.';
      const changes = [{ reason: 'It takes a habitat for a class.', instruction }];
      judge.script = (call) =>
        call.steps.length > 0 ? faulting({ 2: WHALE_FAULT })(call) : JSON.stringify({ changes });
      const record = (steps: string[]) =>
        `${JSON.stringify({ id: 'whale', problem: WHALE_PROBLEM, steps })}\n`;
      workbench.write('whales.jsonl', record(WHALE_STEPS));
      await workbench.open('whales.jsonl');
      await workbench.clickUntil(workbench.lens('Open trace'), workbench.lens('Critique'));
      await workbench.run('steplint: Critique This Trace');
      await tally('3 of 3 steps judged');
      await button('Suggest a prompt change').click();
      await workbench.pick('Whose faults', /Every trace/);
      await workbench.panel.locator('.suggestion', { hasText: instruction }).waitFor();
      await workbench.glance('judge-suggestion');
      await button('Dismiss').click();

      judge.script = faulting();
      await button('Apply rewrite').click();
      await apply();
      await tally('1 of 3 steps judged');
      await workbench.run('File: Save');
      await eventually(() =>
        assert.equal(workbench.read('whales.jsonl'), record(WHALE_STEPS.with(1, WHALE_FAULT.rewrite))),
      );
    });
  });
}

async function takeScreenshots(workbench: Workbench) {
  for (const [theme, bodyClass, file] of [
    ['Dark Modern', 'vs-dark', 'out/screenshots/judge-dark.png'],
    ['Light Modern', 'vs', 'out/screenshots/judge-light.png'],
  ]) {
    await workbench.useTheme(theme, bodyClass);
    await workbench.panel.locator(`body[data-vscode-theme-id="${theme}"]`).waitFor();
    await workbench.screenshot(file);
  }
}
