import assert from 'node:assert/strict';
import { appendFileSync, closeSync, openSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { eventually } from '../support/eventually';
import { PROBLEM, recordOf, SLIPPED_STEPS, SOUND_STEPS } from '../support/plums';
import type { Workbench } from './support/workbench';

/** Spaced, escaped and ended as no serialiser would, so that any rewriting shows. */
const RUN = [
  `${recordOf('sound', SOUND_STEPS)}\r\n`,
  `${recordOf('slipped', SLIPPED_STEPS).replace('{', '{ "note" :  "caf\\u00e9 🙂", "loss": 1.50, ')}\n`,
  recordOf('last', SOUND_STEPS),
].join('');
const withFix = (run: string) => run.replace('= 88', '= 84').replace('88 - 5 = 83', '84 - 5 = 79');

export function dataFileTests(workbench: Workbench) {
  const tabShows = (name: string) => workbench.activeTab.filter({ hasText: name }).waitFor();
  const press = (key: string) => workbench.page.keyboard.press(key);

  async function openSlippedRecord(name: string) {
    await workbench.open(name);
    await workbench.gutterShows(/^[✓·] \d+,✗ 0,[✓·] \d+$/);
    await workbench.glance('data-file');
    const lens = workbench.editor.locator('.codelens-decoration', { hasText: 'first error in step 2' });
    await workbench.clickUntil(
      lens.getByText('Open trace'),
      workbench.activeTab.filter({ hasText: 'slipped.trace' }),
    );
    await workbench.gutterShows(/^[✓·] \d+,✗ 0,↳$/);
    await workbench.glance('record');
  }

  async function fixSlippedRecord(name: string) {
    workbench.write(name, RUN);
    await openSlippedRecord(name);
    await press('Alt+n');
    await workbench.quickFix('carry it through');
    await workbench.lens(/^no error found/).waitFor();
  }

  describe('a data file', () => {
    it('opens a record as a document, and saves a fix to exactly the right bytes after it has moved', async () => {
      await fixSlippedRecord('plums.jsonl');
      const above = `${recordOf('inserted', SOUND_STEPS)}\n`;
      workbench.write('plums.jsonl', above + RUN);
      await workbench.statusShows('Record 3 of 4');
      await press('Control+s');
      await eventually(() => assert.equal(workbench.read('plums.jsonl'), above + withFix(RUN)));
      await press('Alt+]');
      await tabShows('last.trace');
      await press('Alt+[');
      await tabShows('slipped.trace');
    });

    it('keeps a record read-only, and says so, for as long as a program holds its file open', async () => {
      const writer = openSync(workbench.write('live.jsonl', RUN), 'a');
      await openSlippedRecord('live.jsonl');
      const notice = workbench.lens('Read-only: Another program is still writing this file.');
      await notice.waitFor();
      await workbench.glance('still-written');
      await workbench.page.keyboard.type('typed');
      assert.doesNotMatch(await workbench.text(), /typed/);
      closeSync(writer);
      await notice.waitFor({ state: 'hidden' });
      await eventually(async () => {
        await workbench.page.keyboard.type('typed');
        assert.match(await workbench.text(), /typed/);
      });
      await workbench.run('File: Revert File');
    });

    it('refuses to save over a record that has changed, and keeps both texts', async () => {
      await fixSlippedRecord('run 100% #2.jsonl');
      const changed = RUN.replace('88 plums', '88 ripe plums');
      workbench.write('run 100% #2.jsonl', changed);
      await press('Control+s');
      await workbench.notification('The record has changed').waitFor();
      await workbench.glance('refusal');
      assert.equal(workbench.read('run 100% #2.jsonl'), changed);
      assert.match(await workbench.text(), /84 - 5 = 79/);

      await workbench.run('File: Revert File');
      await workbench.gutterShows(/✗ 0,↳$/);
      await press('Alt+n');
      await workbench.quickFix('carry it through');
      await workbench.lens(/^no error found/).waitFor();
      await press('Control+s');
      await eventually(() => assert.equal(workbench.read('run 100% #2.jsonl'), withFix(changed)));
    });

    it('opens records of a file too large for extensions, and follows it as it grows', async () => {
      const padding = { log: 'x'.repeat(60_000) };
      const records = Array.from(
        { length: 1000 },
        (_, index) => `${recordOf(`r${index + 1}`, SOUND_STEPS, padding)}\n`,
      );
      workbench.write('large.jsonl', records.join(''));
      await workbench.open('large.jsonl');
      await workbench.pressTitleButton('Open Traces');
      await tabShows('r1.trace');
      await workbench.statusShows('Record 1 of 1,000');
      appendFileSync(workbench.path('large.jsonl'), `${recordOf('appended', SLIPPED_STEPS)}\n`);
      await workbench.statusShows('Record 1 of 1,001');
      await workbench.run('steplint: Go to Record');
      await workbench.answer('The number of a record', '1001');
      await tabShows('appended.trace');
      await workbench.gutterShows(/^[✓·] \d+,✗ 0,↳$/);
    });

    it('opens an archive read-only, where a finding can still be dismissed and restored', async () => {
      workbench.write('old.jsonl.gz', gzipSync(recordOf('archived', SLIPPED_STEPS)));
      await workbench.open('old.jsonl.gz');
      await workbench.pressTitleButton('Open Traces');
      await tabShows('archived.trace');
      await workbench.gutterShows(/^[✓·] \d+,✗ 0,↳$/);
      await press('x');
      await workbench.page.locator('.monaco-editor-overlaymessage', { hasText: /read-only/ }).waitFor();
      await press('Alt+n');
      await (await workbench.hover(/Dismiss finding/)).getByText('Dismiss finding').click();
      await workbench.lens(/^1 dismissed/).waitFor();
      await workbench.status.filter({ hasText: /steplint ·\s*$/ }).waitFor();
      await workbench.clickUntil(
        workbench.lens('Restore dismissed'),
        workbench.status.filter({ hasText: '✗ 0' }),
      );
    });

    it('asks which field is which, and saves the answer to the config', async () => {
      const record = {
        question: PROBLEM,
        output: SOUND_STEPS.join('\n'),
        completion: SLIPPED_STEPS.join('\n'),
      };
      workbench.write('own.jsonl', JSON.stringify(record));
      await workbench.open('own.jsonl');
      await workbench.clickUntil(
        workbench.lens('Choose the fields'),
        workbench.page.getByText('Fields of own.jsonl'),
      );
      await workbench.pick("the model's reasoning", /^completion/);
      await workbench.pick('the problem', /^question/);
      await workbench.glance('picker');
      await workbench.pick('the right answer', /^Skip/);
      await workbench.lens('first error in step 2').waitFor();
      const { fields } = JSON.parse(workbench.read('steplint.jsonc'));
      assert.deepEqual(fields, { 'own.jsonl': { response: 'completion', problem: 'question' } });
    });
  });
}
