import assert from 'node:assert/strict';
import type { ElementHandle } from 'playwright-core';
import { eventually } from '../support/eventually';
import type { Workbench } from './support/workbench';

/** About 55 columns, which can still be read at a third of a page's width. */
const WINDOW = { width: 516, height: 1000 };
/** Left alone, a hover runs off the edge of so narrow a window. */
const NARROW_HOVER =
  '.monaco-resizable-hover, .monaco-hover, .monaco-hover-content { max-width: 480px !important }';
const BARE_EDITOR = {
  'workbench.activityBar.location': 'hidden',
  'breadcrumbs.enabled': false,
  'editor.lineNumbers': 'off',
  'editor.lightbulb.enabled': 'off',
  'editor.renderLineHighlight': 'none',
  'editor.padding.top': 6,
  'editor.cursorStyle': 'underline-thin',
  'editor.scrollbar.vertical': 'hidden',
  'editor.scrollbar.verticalScrollbarSize': 0,
  'editor.hideCursorInOverviewRuler': true,
  'editor.folding': false,
};

/** The README's close-ups of the examples. They check nothing that the other tests do not. */
export function takePictures(workbench: Workbench) {
  describe('the pictures of the README', () => {
    /** From a line down to the end of the hover, which a late result may close. */
    const closeUp = (name: string, firstLine: RegExp, said: RegExp) =>
      eventually(async () => {
        await workbench.page.keyboard.press('Escape');
        const hover = await workbench.hover(said);
        await hover.getByText(/quick fix(?!es\.\.\.)/i).waitFor({ timeout: 10_000 });
        const line = workbench.editor.locator('.view-line', { hasText: firstLine }).first();
        const top = (await line.boundingBox())!.y - 1;
        const { y, height } = (await hover.boundingBox({ timeout: 1000 }))!;
        await workbench.picture(name, { x: 0, y: top, width: WINDOW.width, height: y + height + 6 - top });
        assert.ok(await hover.isVisible());
      });
    let narrowing: ElementHandle<Node>;
    before(async () => {
      workbench.configure(BARE_EDITOR);
      await workbench.page.locator('.part.activitybar').waitFor({ state: 'hidden' });
      await workbench.resize(WINDOW);
      narrowing = await workbench.page.addStyleTag({ content: NARROW_HOVER });
    });
    after(async () => {
      workbench.configure({});
      await workbench.resize();
      await narrowing.evaluate((style) => style.parentNode!.removeChild(style));
    });

    it('show a slip in a maths trace', async () => {
      await workbench.open('mole-ratio.trace');
      await workbench.gutterShows(/✗ 0,↳$/);
      await workbench.lens('first error in step 3').waitFor();
      await workbench.goTo(5, 28);
      await closeUp('maths', /^Problem/, /The answer becomes 144/);
    });

    it("show an agent's wrong call", async () => {
      await workbench.run('steplint: Open a Sample Agent Run');
      await workbench.gutterShows(/✗ 0/);
      await closeUp('agent', /Step.3/, /where 82 is expected/);
    });

    it('show a sentence that departs from its document', async () => {
      await workbench.open('ferry-answer.trace');
      await workbench.goTo(9, 99);
      await workbench.gutterShows(/✗/);
      await closeUp('documents', /^Question/, /The crossing takes 45 minutes/);
    });
  });
}
