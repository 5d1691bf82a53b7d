import type { Page } from 'playwright-core';
import type { ExplorerView } from '../../server/src/protocol/pages';
import { CHROMIUM, launchBrowser } from '../../test/support/browser';
import { madeUpRow, READY, updateOf } from '../../test/support/made-up-rows';
import { showPage } from '../../test/support/stub-host';
import type { Benchmark, Figure } from './benchmark';

const TRACES = 50_000;
/** The most that the language server sends at once. */
const ROWS_AT_ONCE = 500;
const JUMPS = 60;
const PATIENCE_MS = 120_000;

/** Notes the longest time between two frames. It is text, since the TypeScript loader rewrites functions. */
const FRAME_CLOCK = `{
  let last = performance.now();
  window.longestFrame = 0;
  const tick = () => {
    const now = performance.now();
    window.longestFrame = Math.max(window.longestFrame, now - last);
    last = now;
    requestAnimationFrame(tick);
  };
  requestAnimationFrame(tick);
}`;

export const explorer: Benchmark = {
  name: 'explorer',
  isOnRequest: true,
  usesSource: true,
  async run({ scale }) {
    if (!CHROMIUM) return [{ label: 'It needs Chromium', value: 'skipped', unit: '' }];
    const count = Math.ceil((TRACES * scale) / ROWS_AT_ONCE) * ROWS_AT_ONCE;
    const browser = await launchBrowser();
    try {
      const host = await showPage<ExplorerView>(browser, 'explorer', {
        width: 1500,
        answer: () => [READY],
      });
      const { page } = host;
      page.setDefaultTimeout(PATIENCE_MS);
      await page.getByRole('grid').waitFor();
      await page.evaluate(FRAME_CLOCK);
      const figures: Figure[] = [];
      const measure = async (label: string, act: () => Promise<void>): Promise<void> => {
        await page.evaluate('window.longestFrame = 0');
        await act();
        await nextFrame(page);
        const value = Number(await page.evaluate('window.longestFrame'));
        figures.push({ label: `${count} traces, longest pause: ${label}`, value, unit: 'ms' });
      };

      await measure('filling in', async () => {
        for (const state of ['listing', 'scoring'] as const) {
          for (let start = 0; start < count; start += ROWS_AT_ONCE) {
            const rows = Array.from({ length: ROWS_AT_ONCE }, (_, offset) => madeUpRow(start + offset));
            const end = start + ROWS_AT_ONCE;
            await host.post(
              state === 'listing'
                ? updateOf(
                    rows.map((row) => ({ ...row, result: null })),
                    { state, rowCount: end, scoredCount: 0 },
                  )
                : updateOf(rows, { state: end < count ? state : 'done', rowCount: count, scoredCount: end }),
            );
          }
        }
        await page.getByText('Reload').waitFor();
      });
      await measure('scrolling', () => scroll(page, count));
      await measure('sorting', () => sort(page));
      await measure('filtering', () => filter(page, count));
      if (host.errors[0] !== undefined) throw new Error(host.errors[0]);
      return figures;
    } finally {
      await browser.close();
    }
  },
};

/** By the wheel, and then in jumps that each replace every row. */
async function scroll(page: Page, count: number): Promise<void> {
  await page.mouse.move(400, 400);
  for (const isJump of [false, true]) {
    for (let move = 0; move < JUMPS; move++) {
      await page.mouse.wheel(0, isJump ? (30 * count) / JUMPS : 120);
      await nextFrame(page);
    }
  }
  await page.locator(`[aria-rowindex="${count + 1}"]`).waitFor();
}

/** Every column, both ways. */
async function sort(page: Page): Promise<void> {
  for (const heading of await page.locator('.heading button').all()) {
    for (const order of ['ascending', 'descending']) {
      await heading.click();
      await page.locator(`main[aria-busy=false] [aria-sort=${order}]`).waitFor();
    }
  }
}

/** Every filter and a search typed key by key, on the table as `sort` left it. */
async function filter(page: Page, count: number): Promise<void> {
  for (const chip of (await page.locator('.chips label').all()).reverse()) {
    await chip.click();
    await page.locator('main[aria-busy=false]').waitFor();
  }
  await page.locator('input[type=search]').pressSequentially('broken wrong-count');
  await page.locator(`main[aria-busy=false] [aria-rowcount="${Math.floor((count + 9) / 15) + 1}"]`).waitFor();
}

async function nextFrame(page: Page): Promise<void> {
  await page.evaluate('new Promise((resolve) => requestAnimationFrame(resolve))');
}
