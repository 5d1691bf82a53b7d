import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { Browser, Locator, Page } from 'playwright-core';
import { launchBrowser } from '../../support/browser';
import { eventually } from '../../support/eventually';
import { type CodeServer, startCodeServer, TIDY_KEY } from './code-server';

export const ROOT = path.resolve(__dirname, '../../..');

const PATIENCE_MS = 60_000;
const WINDOW = { width: 1366, height: 768 };
const BELOW_TITLE_BAR = { x: 0, y: 35, width: WINDOW.width, height: WINDOW.height - 35 };

/** A real VS Code with the packaged extension, driven as a user would drive it. */
export class Workbench {
  readonly folder = realpathSync(mkdtempSync(path.join(tmpdir(), 'steplint-editor-')));
  readonly workspace = path.join(this.folder, 'traces');
  /** What the browser refused to load or run because of a content security policy. */
  readonly violations: string[] = [];
  page!: Page;
  #server?: CodeServer;
  #browser?: Browser;

  /** In a workspace that is not trusted yet. */
  async start() {
    cpSync(path.join(ROOT, 'examples'), this.workspace, { recursive: true });
    this.#server = await startCodeServer(this.folder, path.join(ROOT, 'out/steplint.vsix'));
    this.#browser = await launchBrowser();
    this.page = await this.#browser.newPage({
      viewport: WINDOW,
      deviceScaleFactor: process.env.STEPLINT_SCREENSHOTS ? 2 : 1,
      permissions: ['clipboard-read', 'clipboard-write'],
    });
    this.page.setDefaultTimeout(PATIENCE_MS);
    this.page.on('console', (message) => {
      const isFromWebview = /\/webview\//.test(message.location().url);
      if (isFromWebview && message.text().includes('Content Security Policy'))
        this.violations.push(message.text());
    });
    await this.page.goto(`http://${this.#server.host}/?folder=${this.workspace}`, {
      timeout: 3 * PATIENCE_MS,
    });
    await this.page.locator('.explorer-item', { hasText: 'shop-run' }).waitFor({ timeout: 3 * PATIENCE_MS });
    await this.run('View: Toggle Primary Side Bar Visibility');
  }

  async trust() {
    const restricted = this.page.locator('.statusbar-item', { hasText: 'Restricted Mode' });
    await restricted.click();
    await this.page
      .locator('.workspace-trust-editor .monaco-button', { hasText: /^Trust/ })
      .first()
      .click();
    await restricted.waitFor({ state: 'detached' });
    await this.reset();
  }

  async stop() {
    await this.#browser?.close();
    await this.#server?.stop();
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }

  path(name: string) {
    return path.join(this.workspace, name);
  }

  write(name: string, content: string | Uint8Array) {
    writeFileSync(this.path(name), content);
    return this.path(name);
  }

  read(name: string) {
    return readFileSync(this.path(name), 'utf8');
  }

  /** The command lines of all that the editor's server has started. */
  processes() {
    const rows = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,pgid=,args=']).toString().trim().split('\n');
    return rows
      .map((row) => row.trim().split(/\s+/))
      .filter(([, group]) => Number(group) === this.#server?.pid)
      .map(([pid, , ...args]) => ({ pid: Number(pid), command: args.join(' ') }));
  }

  /** The text editor that has, or last had, the focus. */
  get editor() {
    return this.page.locator('.editor-group-container.active .editor-instance .monaco-editor').first();
  }

  get activeTab() {
    return this.page.locator('.editor-group-container.active .tab.active');
  }

  get panel() {
    return this.page.frameLocator('iframe.webview.ready:visible').frameLocator('#active-frame');
  }

  get status() {
    return this.page.locator('.statusbar-item[id="steplint.steplint.score"]');
  }

  lens(text: string | RegExp) {
    return this.editor.locator('.codelens-decoration > *', { hasText: text });
  }

  /** The editor first draws lenses from its cache, which are no links, and may drop a click while it replaces them. */
  async clickUntil(lens: Locator, result: Locator) {
    await eventually(async () => {
      if (!(await result.isVisible())) await lens.and(this.page.locator('a')).click({ timeout: 5000 });
      await result.waitFor({ timeout: 10_000 });
    });
  }

  async openCritique() {
    await this.clickUntil(this.lens('Critique'), this.page.locator('.tab', { hasText: 'Critique' }));
  }

  notification(text: string | RegExp) {
    return this.page.locator('.notification-toast', { hasText: text });
  }

  async open(name: string) {
    await this.#quickOpen(this.path(name), name);
    await this.activeTab.filter({ hasText: name }).waitFor();
  }

  async run(title: string) {
    await this.#quickOpen(`>${title}`, title);
  }

  /** Presses a button at the end of the tab bar. */
  async pressTitleButton(label: string) {
    await this.page
      .locator(`.editor-group-container.active .editor-actions [aria-label^="${label}"]`)
      .click();
  }

  async answer(prompt: string, text: string) {
    await this.page.locator('.quick-input-message', { hasText: prompt }).waitFor();
    await this.page.locator('.quick-input-box input').fill(text);
    await this.page.keyboard.press('Enter');
  }

  async pick(question: string, text: RegExp) {
    await this.page.locator('.quick-input-box').getByPlaceholder(question).waitFor();
    await this.page.locator('.quick-input-list .monaco-list-row', { hasText: text }).first().click();
  }

  /** In a picker of models, whose rows may be out of view, and move while it finds more. */
  async chooseServer(question: string, url: string, model: string) {
    const input = this.page.locator('.quick-input-box').getByPlaceholder(question);
    await input.fill('Another OpenAI');
    await this.page.locator('.quick-input-list .focused', { hasText: 'Another OpenAI' }).waitFor();
    await input.press('Enter');
    await this.answer("The server's address", url);
    await this.pick('Which of its models?', new RegExp(model));
  }

  /** In the dialog that is open. */
  async chooseFolder(name: string) {
    const dialog = this.page.locator('.quick-input-widget');
    await dialog.locator('.monaco-list-row', { hasText: name }).click();
    await eventually(async () =>
      assert.ok((await dialog.locator('input[type=text]').inputValue()).endsWith(`${name}/`)),
    );
    await dialog.getByRole('button', { name: 'OK' }).click();
  }

  async reload() {
    await Promise.all([this.page.waitForEvent('load'), this.run('Developer: Reload Window')]);
  }

  async statusShows(text: string) {
    await this.page.locator('.statusbar-item', { hasText: text }).waitFor();
  }

  async goTo(line: number, column = 1) {
    await this.#quickOpen(`:${line}:${column}`, `line ${line}`);
    await this.statusShows(`Ln ${line}, Col ${column}`);
  }

  async paste(text: string) {
    await this.page.evaluate((content) => navigator.clipboard.writeText(content), text);
    await this.page.keyboard.press('Control+v');
  }

  /** The visible text, with wrapped lines joined by single spaces. */
  async text() {
    const lines = await this.editor
      .locator('.view-line')
      .evaluateAll((elements) =>
        elements
          .sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top)
          .map((element) => element.textContent),
      );
    return lines.join(' ').replace(/\s+/g, ' ').trim();
  }

  /** The gutter's marks from top to bottom, such as "✓ 97", read from the images that are drawn. */
  async gutter() {
    const icons = this.editor.locator('.glyph-margin-widgets .cgmr[class*="TextEditorDecorationType"]');
    const images = await icons.evaluateAll((elements) =>
      elements
        .filter((element) => element.getBoundingClientRect().height > 0 && parseFloat(element.style.top) >= 0)
        .sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top)
        .map((element) => getComputedStyle(element).backgroundImage),
    );
    return images.map((image) => {
      const svg = Buffer.from(
        decodeURIComponent(/base64,([^")]*)/.exec(image)?.[1] ?? ''),
        'base64',
      ).toString();
      return /<title>(.*?)<\/title>/.exec(svg)?.[1] ?? image;
    });
  }

  async gutterShows(marks: RegExp) {
    await eventually(async () => assert.match((await this.gutter()).join(), marks));
  }

  /** The characters that stand over red underlines. */
  async underlined() {
    const text = await this.editor.evaluate((editor) => {
      const boxes = [...editor.querySelectorAll('.squiggly-error')].map((mark) =>
        mark.getBoundingClientRect(),
      );
      const walker = document.createTreeWalker(editor.querySelector('.view-lines')!, NodeFilter.SHOW_TEXT);
      const range = document.createRange();
      let found = '';
      for (let node = walker.nextNode(); node; node = walker.nextNode()) {
        for (let at = 0; at < node.textContent!.length; at++) {
          range.setStart(node, at);
          range.setEnd(node, at + 1);
          const { x, y, width, height } = range.getBoundingClientRect();
          const [midX, midY] = [x + width / 2, y + height / 2];
          const isOver = boxes.some(
            (box) => box.left < midX && midX < box.right && box.top < midY && midY < box.bottom,
          );
          if (isOver) found += node.textContent![at];
        }
      }
      return found;
    });
    return text.replace(/\s/g, ' ');
  }

  /** Shows the hover at the cursor, again if a late result closes it. */
  async hover(expected: RegExp) {
    const hover = this.editor.page().locator('.monaco-hover:visible', { hasText: expected });
    await insist(async (timeout) => {
      await this.page.keyboard.press('Control+k');
      await this.page.keyboard.press('Control+i');
      await hover.waitFor({ timeout: 2 * timeout });
    });
    return hover;
  }

  async quickFix(title: string | RegExp) {
    const row = this.page.locator('.action-widget .monaco-list-row', { hasText: title });
    await insist(async (timeout) => {
      await this.page.keyboard.press('Escape');
      await this.page.keyboard.press('Control+.');
      await row.waitFor({ timeout });
    });
    // The menu ignores the pointer until it has moved.
    await row.hover({ force: true });
    await this.page.mouse.move(0, 0);
    await row.click();
  }

  /** Replaces the workspace's settings. */
  configure(settings: object) {
    mkdirSync(this.path('.vscode'), { recursive: true });
    this.write('.vscode/settings.json', JSON.stringify(settings));
  }

  async resize(size = WINDOW) {
    await this.page.setViewportSize(size);
  }

  async useTheme(name: string, bodyClass: string) {
    this.configure({ 'workbench.colorTheme': name });
    await this.page.locator(`.monaco-workbench.${bodyClass}`).waitFor();
  }

  /** Closes every editor, dropping unsaved changes. */
  async reset() {
    await this.page.keyboard.press('Escape');
    const tabs = this.page.locator('.tabs-container .tab');
    do {
      const count = await tabs.count();
      await insist(async (timeout) => {
        // A page may swallow the key.
        await this.page.locator('.part.statusbar').focus();
        await this.page.keyboard.press(TIDY_KEY);
        await tabs.nth(Math.max(count - 1, 0)).waitFor({ state: 'detached', timeout });
      });
    } while ((await tabs.count()) > 0);
  }

  async screenshot(file: string) {
    await this.page.screenshot({ path: path.join(ROOT, file) });
  }

  /** A picture for the docs, if pictures were asked for. A close-up keeps every pixel. */
  async picture(name: string, clip = BELOW_TITLE_BAR) {
    if (!process.env.STEPLINT_SCREENSHOTS) return;
    const scale = clip === BELOW_TITLE_BAR ? 'css' : 'device';
    await this.page.screenshot({ path: path.join(ROOT, `docs/images/${name}.png`), clip, scale });
  }

  /** A picture for a person to look over, if pictures were asked for. */
  async glance(name: string) {
    if (process.env.STEPLINT_SCREENSHOTS) await this.screenshot(`out/screenshots/${name}.png`);
  }

  async #quickOpen(query: string, rowText: string) {
    const input = this.page.locator('.quick-input-box input');
    const row = this.page.locator('.quick-input-list .monaco-list-row', { hasText: rowText }).first();
    // A command is listed only once its extension has registered, and a page may swallow the key.
    await insist(async (timeout) => {
      await this.page.keyboard.press('F1');
      await input.fill(query, { timeout });
      await row.click({ timeout: 3 * timeout }).catch(async (error: unknown) => {
        // An open palette keeps the list that it began with.
        if (query.startsWith('>')) await input.press('Escape', { timeout: 5000 });
        throw error;
      });
    });
  }
}

/** Repeats an action that the editor may have missed: soon at first, and then with more patience. */
function insist(attempt: (timeout: number) => Promise<void>) {
  let timeout = 500;
  return eventually(() => attempt((timeout = Math.min(2 * timeout, 8000))));
}
