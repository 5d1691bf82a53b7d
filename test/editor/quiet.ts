import assert from 'node:assert/strict';
import { eventually } from '../support/eventually';
import { SLIPPED_STEPS } from '../support/plums';
import type { Workbench } from './support/workbench';

export function quietTests(workbench: Workbench) {
  describe('without traces', () => {
    it('loads nothing for a README or a manifest, and checks Markdown only on the command', async () => {
      const ours = () =>
        workbench.processes().filter(({ command }) => /dist\/(language-server|model-process)/.test(command));
      workbench.write('package.json', '{"name": "plums", "scripts": {"test": "mocha"}}');
      workbench.write(
        'README.md',
        `# Plums\n\n${SLIPPED_STEPS.map((step, index) => `${index + 1}. ${step}`).join('\n')}\n`,
      );
      await workbench.open('package.json');
      await workbench.open('README.md');
      // Our answer to this shows that the extension is awake and has seen both files.
      await workbench.run('View: Close All Editors');
      await workbench.run('steplint: Explore Run');
      await workbench.page.getByPlaceholder('The run to explore').press('Escape');
      await workbench.open('package.json');
      await workbench.open('README.md');
      assert.deepEqual(ours(), []);
      assert.deepEqual(await workbench.gutter(), []);

      await workbench.run('steplint: Check This File as a Trace');
      await eventually(async () => assert.match(await workbench.underlined(), /^7 \* 12 = 88/));
      assert.equal(ours().length, 2);
    });
  });
}
