import assert from 'node:assert/strict';
import type { Browser, Page } from 'playwright-core';
import { linkTo, type RunRow } from '../../server/src/protocol/explorer';
import type { ComparisonView, ExplorerView, RankingView } from '../../server/src/protocol/pages';
import { Engine } from '../../server/src/adapters/library/engine';
import { CHROMIUM, launchBrowser } from '../support/browser';
import { eventually } from '../support/eventually';
import { madeUpRow, READY, updateOf } from '../support/made-up-rows';
import { stockRecord, stockRun } from '../support/made-up-runs';
import { useScratch } from '../support/scratch';
import { showPage } from '../support/stub-host';

const ROWS = Array.from({ length: 3000 }, (_, index) => madeUpRow(index));
const MARKUP = '<img src=x onerror=alert(1)>';

(CHROMIUM ? describe : describe.skip)('the pages of a run', () => {
  const scratch = useScratch();
  const engine = new Engine();
  let browser: Browser;
  before(async () => (browser = await launchBrowser()));
  afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));
  after(async () => {
    engine.dispose();
    await browser.close();
  });

  const explorer = (...messages: Partial<ExplorerView>[]) =>
    showPage<ExplorerView>(browser, 'explorer', {
      width: 1400,
      answer: ({ type }) => (type === 'ready' ? [READY, ...messages] : []),
    });
  const shows = (page: Page, count: number) => page.locator(`[aria-rowcount="${count + 1}"]`).waitFor();
  const lastSent = (sent: readonly object[], expected: object) =>
    eventually(() => assert.deepEqual(sent.at(-1), expected));

  it('sorts, filters and searches, and exports the rows in the order shown', async () => {
    const { page, sent, errors } = await explorer(updateOf(ROWS));
    await shows(page, 3000);
    assert.ok((await page.getByRole('row').count()) < 60);
    await page.getByRole('button', { name: 'Trace', exact: true }).click();
    await page.locator('[aria-busy=false] [aria-sort=ascending]').waitFor();
    await page.getByText('Export CSV…').click();
    const byId = ROWS.toSorted((a, b) => Number(a.id.slice(1)) - Number(b.id.slice(1))).map(({ key }) => key);
    await lastSent(sent, { type: 'export', kind: 'csv', keys: byId });

    await page.getByText('Right answer, wrong step').click();
    await shows(page, ROWS.filter(({ result }) => result?.outcome === 'correct' && result.fault).length);
    await page.keyboard.press('Control+f');
    await page.keyboard.type('WRONG-COUNT 2975');
    await shows(page, 1);
    await page.keyboard.type('x');
    await page.getByRole('button', { name: 'Show all' }).click();
    await page.getByRole('heading', { name: 'Scores' }).waitFor({ state: 'detached' });
    await shows(page, 3000);
    assert.deepEqual(errors, []);
  });

  it('opens with the failed traces by cause, and a click lists those of one', async () => {
    const failed = ROWS.filter(({ result }) => result?.cause);
    const { page, sent, errors } = await explorer(updateOf(ROWS));
    await page
      .getByText(`${failed.length.toLocaleString('en')} of 3,000 traces failed, in 4 groups`)
      .waitFor();
    const groups = page.getByRole('group', { name: 'Causes' }).getByRole('button');
    const counts = (await groups.locator('.count').allTextContents()).map((text) =>
      Number(text.replace(',', '')),
    );
    assert.deepEqual(
      counts,
      counts.toSorted((a, b) => b - a),
    );
    assert.equal(
      counts.reduce((sum, count) => sum + count),
      failed.length,
    );

    await page.getByText('Right answer, wrong step').click();
    const group = groups.filter({ hasText: 'does-not-follow' });
    await group.click();
    const members = failed.filter(({ result }) => result?.cause?.rule === 'does-not-follow');
    await shows(page, members.length);
    await page.getByRole('region', { name: 'Examples' }).getByRole('button').first().click();
    const step = members[0].result?.cause?.step;
    await lastSent(sent, { type: 'open', trace: linkTo(members[0]), step, takeFocus: false });
    await page.reload();
    await shows(page, members.length);
    await group.click();
    await shows(page, 3000);
    await page.getByRole('button', { name: 'Find causes with a judge…' }).click();
    await lastSent(sent, { type: 'findCauses' });
    assert.deepEqual(errors, []);
  });

  it('is worked by the keyboard, and gives each chart as a table', async () => {
    const { page, sent } = await explorer(updateOf(ROWS));
    await shows(page, 3000);
    await page.getByRole('grid').focus();
    for (const key of ['End', 'ArrowUp', 'Enter']) await page.keyboard.press(key);
    const { id, result } = ROWS[2998]!;
    await lastSent(sent, {
      type: 'open',
      trace: linkTo(ROWS[2998]!),
      step: result?.suspect,
      takeFocus: true,
    });
    await page.getByRole('row', { selected: true }).getByText(id, { exact: true }).waitFor();

    await page.getByRole('button', { name: 'Where first errors fall: show as a table' }).press('Enter');
    const counts = await page.locator('.plot td:nth-child(2)').allTextContents();
    assert.equal(
      counts.reduce((sum, count) => sum + Number(count), 0),
      600,
    );
  });

  it('shows rows before their scores, what could not be read, and a run that stopped', async () => {
    const problems = [{ file: '', line: 4, message: MARKUP }];
    const row = { ...ROWS[0]!, id: MARKUP, result: null };
    const { page, post, sent } = await explorer(
      updateOf([row], { state: 'scoring', scoredCount: 0, problems, problemCount: 1 }),
    );
    await page.getByRole('gridcell', { name: MARKUP }).waitFor();
    await page.getByRole('button', { name: 'run.jsonl:5' }).click();
    await lastSent(sent, { type: 'showSource', file: '', line: 4 });
    assert.equal(await page.locator('img').count(), 0);
    await page.getByText('Cancel').click();
    await lastSent(sent, { type: 'cancel' });
    await post(updateOf([], { state: 'stopped', rowCount: 1 }));
    await page.getByText('Resume').waitFor();
    await post(updateOf([]));
    await page.getByText('No trace found').waitFor();
  });

  it('shows long ids whole, typesets maths, and keeps the widths that the user sets', async () => {
    const id = 'competition_math/test/intermediate_algebra/1994';
    const { page, useTheme } = await explorer(
      updateOf([{ ...ROWS[0]!, id, problem: 'Find $\\frac{a}{b}$.' }]),
    );
    await page.getByRole('gridcell').locator('.katex .mfrac').waitFor();
    assert.ok(
      await page.locator('.id > :first-child').evaluate((head) => head.scrollWidth <= head.clientWidth),
    );

    const edge = async () => {
      const { x, width } = (await page.getByRole('columnheader', { name: 'Outcome' }).boundingBox())!;
      return Math.round(x + width);
    };
    const [handle, first] = [page.getByRole('separator', { name: 'Width of Outcome' }), await edge()];
    await handle.hover();
    await page.mouse.down();
    await page.mouse.move(first + 60, 0);
    await page.mouse.up();
    await eventually(async () => assert.equal(await edge(), first + 60));
    await handle.dblclick();
    await eventually(async () => assert.equal(await edge(), first));
    await handle.press('ArrowLeft');
    await page.reload();
    await useTheme('dark');
    await eventually(async () => assert.equal(await edge(), first - 16));
  });

  const selection = (page: Page, text: string | RegExp) =>
    page.getByRole('row', { selected: true }).filter({ hasText: text }).waitFor();
  const listed = (...rows: RunRow[]) => updateOf(rows.map((row, index) => ({ ...row, index })));

  it('keeps the selection on its trace when rows move, are copied or edited, and drops it when that is gone', async () => {
    const [a, b, c] = ROWS as [RunRow, RunRow, RunRow];
    const { page, post } = await explorer(listed(a, b, b));
    const isSelected = (position: number) =>
      page.locator(`[aria-selected=true][aria-rowindex="${position + 2}"]`).waitFor();
    await page.getByRole('row').last().filter({ hasText: b.id }).click();
    await post(listed(c, a, b, b));
    await isSelected(3);
    await post(listed(c, a, { ...b, key: 'another sample' }));
    await shows(page, 3);
    assert.equal(await page.getByRole('row', { selected: true }).count(), 0);

    await page.getByRole('gridcell', { name: a.id, exact: true }).click();
    await post(listed({ ...a, key: 'edited' }, c));
    await isSelected(0);
  });

  it('comes back with its search, filter, order and selection', async () => {
    const { page } = await explorer({ files: ['file:///run.jsonl'] }, updateOf(ROWS));
    await page.getByRole('searchbox').fill('tiles');
    await page.getByText('Wrong answer').click();
    await page.getByRole('button', { name: 'Length' }).click();
    await page.locator('[aria-busy=false] [aria-sort=ascending]').waitFor();
    await page.getByRole('grid').press('End');
    const row = await page.getByRole('row', { selected: true }).getByRole('gridcell').first().innerText();
    await page.reload();
    await selection(page, row);
    await shows(page, 429);
    await page.getByRole('columnheader', { name: 'Length' }).and(page.locator('[aria-sort]')).waitFor();
    assert.equal(await page.getByRole('searchbox').inputValue(), 'tiles');
    assert.match(await page.evaluate('sessionStorage.state'), /file:\/\/\/run\.jsonl/);
  });

  it("keeps a comparison's list and pair when a record is inserted above it", async () => {
    const compared = async (above: string): Promise<Partial<ComparisonView>> => ({
      comparison: await engine.runs.compare(
        ...(['old', 'new'].map((name) => [scratch.write(`${name}.jsonl`, above + stockRun(2))]) as [
          string[],
          string[],
        ]),
      ),
    });
    let view = await compared('');
    const { page } = await showPage<ComparisonView>(browser, 'comparison', {
      answer: ({ type }) => (type === 'ready' ? [view] : []),
    });
    await page.getByRole('gridcell', { name: 'stock-2' }).click();
    view = await compared(stockRecord(9, 'none'));
    await page.reload();
    await shows(page, 3);
    await selection(page, 'stock-2');
  });

  it("keeps a ranking's method and problem, but does not ask a judge by itself", async () => {
    const ranked = async (above: string) =>
      engine.runs.rank([scratch.write('run.jsonl', above + stockRun(2))]);
    let ranking = await ranked('');
    const { page, sent } = await showPage<RankingView>(browser, 'ranking', {
      answer: ({ type }) => [type === 'rank' ? { ranking, work: { state: 'done' } } : { title: 'run.jsonl' }],
    });
    await page.getByRole('gridcell', { name: 'Dalia has 154' }).click();
    await page.getByLabel('Pick by').selectOption('vote');
    ranking = await ranked(stockRecord(9, 'none'));
    await page.reload();
    await shows(page, 3);
    await selection(page, 'Dalia has 154');
    await lastSent(sent, { type: 'rank', choices: { by: 'vote', usesJudge: false } });

    await page.getByLabel('Pick by').selectOption('knockout');
    await page.reload();
    await page.getByText('waits for Reload').waitFor();
    await lastSent(sent, { type: 'ready' });
  });

  it('shows a pair from where it parts, and a trace with no partner', async () => {
    const old = scratch.write('old.jsonl', stockRun(4, { 1: 'slip' }));
    const result = await engine.runs.compare(
      [old],
      [scratch.write('new.jsonl', stockRun(3, { 2: 'late-slip' }))],
    );
    const { page, errors } = await showPage<ComparisonView>(browser, 'comparison', {
      async answer(message) {
        if (message.type !== 'readPair')
          return [{ names: ['old', 'new'], work: { state: 'stale' }, comparison: result }];
        const [before, after] = await Promise.all(
          [message.old, message.new].map(({ file, place }) => engine.runs.trace(file, place)),
        );
        return [{ pairText: { key: message.key, old: before!, new: after! } }];
      },
    });
    await page.getByText('Steps 1 to 3 are the same in both').waitFor();
    assert.match(await page.locator('.sides section:last-child li').first().innerText(), /^Step 4 ✗/);
    await page.getByText('has changed since').waitFor();
    await page.getByText('No partner 1').click();
    await page.getByRole('heading', { name: /stock-4.*only in the old run/ }).waitFor();
    assert.deepEqual(errors, []);
  });

  it('shows the pick, the gate that failed, and accuracy beside chance and the oracle', async () => {
    scratch.write('steplint.jsonc', JSON.stringify({ version: 1, gates: [{ kind: 'no-proved-error' }] }));
    const result = await engine.runs.rank([
      scratch.write('run.jsonl', stockRecord(1, 'slip', 'a') + stockRecord(1, 'none', 'b')),
    ]);
    const { page, sent, errors } = await showPage<RankingView>(browser, 'ranking', {
      answer: () => [{ work: { state: 'done' }, ranking: result }],
    });
    await page.getByRole('row', { name: /^b .*The pick/ }).waitFor();
    await page.getByRole('row', { name: /^a .*Rejected.*Gate no-proved-error/ }).waitFor();
    await page.getByText('Accuracy of each method').click();
    for (const name of [/^Oracle 100\.0%/, /^Chance 50\.0%/]) await page.getByRole('row', { name }).waitFor();
    await page.getByLabel('Pick by').selectOption('knockout');
    await lastSent(sent, { type: 'rank', choices: { by: 'knockout', usesJudge: true } });
    assert.deepEqual(errors, []);
  });
});
