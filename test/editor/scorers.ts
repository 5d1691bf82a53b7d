import assert from 'node:assert/strict';
import { eventually } from '../support/eventually';
import { stallAfter, startHub, type LoopbackHub } from '../support/loopback-hub';
import { gate, SERVED_PRM, startVllm, type LoopbackVllm } from '../support/loopback-vllm';
import { SLIPPED_DOCUMENT, SOUND_DOCUMENT } from '../support/plums';
import { tinyModelFiles } from '../support/tiny-model-files';
import type { Workbench } from './support/workbench';

const PRM = 'plums/tiny-prm';
const QUESTION = 'Which model should score the steps?';

let hub: LoopbackHub;

/** Call before the editor starts, which inherits the hub's address. */
export async function startEditorHub() {
  hub = await startHub();
  hub.publish(PRM, tinyModelFiles('trl'));
  process.env.HF_ENDPOINT = hub.url;
  return hub;
}

/** The last of these goes back to the built-in scorer. */
export function scorerTests(workbench: Workbench) {
  describe('choosing a scorer', () => {
    let vllm: LoopbackVllm;
    const choose = async (row: RegExp, picture?: string) => {
      await workbench.run('steplint: Choose Scorer');
      await workbench.page.locator('.quick-input-list .monaco-list-row', { hasText: row }).waitFor();
      if (picture) await workbench.glance(picture);
      await workbench.pick(QUESTION, row);
    };
    const open = async (name: string, text: string) => {
      workbench.write(name, text);
      await workbench.open(name);
    };
    before(async () => void (vllm = await startVllm()));
    after(() => vllm.close());

    it('cannot be done by a workspace, and shows what a model takes before a download that can be cancelled', async () => {
      const planted = {
        'steplint.scorer.model': SERVED_PRM,
        'steplint.scorer.endpoint': vllm.url,
        'steplint.aggregate': 'min',
      };
      workbench.configure(planted);
      await open('local.trace', SOUND_DOCUMENT);
      await workbench.goTo(1, 15);
      await workbench.hover(/lowest step score \(scorer: builtin-\d+\)/);
      await workbench.gutterShows(/^[✓·] \d+,[✓·] \d+,[✓·] \d+$/);
      const builtin = await workbench.gutter();
      assert.deepEqual([vllm.calls, hub.calls], [[], []]);
      workbench.configure({});

      const dialog = workbench.page.locator('.monaco-dialog-box', {
        hasText: /Memory: about.*Licence: apache-2.0/s,
      });
      const download = async (picture?: string) => {
        await choose(/Another model from Hugging Face/, picture && 'scorer-picker');
        await workbench.answer("The model's id", PRM);
        await dialog.waitFor();
        if (picture) await workbench.glance(picture);
        await dialog.getByRole('button', { name: /^Download/ }).click();
      };
      hub.fault = stallAfter(20_000);
      await download('scorer-details');
      await eventually(() => assert.equal(hub.weightCalls.length, 1));
      await workbench.notification('Downloading').waitFor();
      await workbench.glance('scorer-download');
      await workbench.notification('Downloading').getByRole('button', { name: 'Cancel' }).click();
      hub.fault = () => false;
      await download();
      await eventually(async () => {
        const marks = await workbench.gutter();
        assert.match(marks.join(), /^. \d+,. \d+,. \d+$/);
        assert.notDeepEqual(marks, builtin);
      });
      assert.equal(hub.weightCalls.at(-1)!.headers.range, 'bytes=20000-');
    });

    it('shows built-in scores as such until the scorer answers, and keeps them when it fails', async () => {
      await choose(/served by vLLM/);
      await workbench.answer("The server's address", vllm.url);
      await workbench.pick('Which of its models?', /PRM-7B/);
      await workbench.page.locator('.statusbar-item', { hasText: `the scorer is ${SERVED_PRM}` }).waitFor();
      const held = gate();
      vllm.intercept = held.wait;
      await open('remote.trace', SOUND_DOCUMENT);
      await workbench.gutterShows(/^(?:[✓·] \d+ built-in,?){3}$/);
      await workbench.goTo(3, 10);
      await workbench.hover(/built-in score/);
      await workbench.glance('scorer-waiting');
      held.open();
      await workbench.gutterShows(/^[✓·] 77,[✓·] 77,[✓·] 77$/);

      vllm.intercept = (response) => response.writeHead(403).end();
      await open('refused.trace', SLIPPED_DOCUMENT.replaceAll('plums', 'pears'));
      await workbench.notification(/The built-in scorer stands in for/).waitFor();
      await workbench.gutterShows(/^[✓·] \d+ built-in,✗ 0,↳$/);
      await workbench.status.filter({ hasText: '(built-in)' }).waitFor();
      await workbench.glance('scorer-failed');
      if (process.env.STEPLINT_SCREENSHOTS) {
        await workbench.useTheme('Dark Modern', 'vs-dark');
        await workbench.glance('scorer-failed-dark');
      }
      await choose(/^Built-in/);
      await workbench.status.filter({ hasNotText: '(built-in)' }).waitFor();
    });
  });
}
