import path from 'node:path';
import { build, type OutputFile } from 'esbuild';
import type { Browser, Page } from 'playwright-core';
import type * as vscode from 'vscode';
import { webviewPage } from '../../client/src/pages/webview-page';
import { pageBundles } from '../../scripts/pages';
import type { PageAction } from '../../server/src/protocol/pages';
import { type Theme, themeStyle } from './themes';

/** Nothing listens there: the browser's requests are answered from memory. */
const ORIGIN = 'https://page.invalid';

/** What a page saves outlasts `page.reload()`, as it outlasts a window. */
const EDITOR_API = `acquireVsCodeApi = () => ({
  postMessage: (message) => void toHost(message),
  getState: () => JSON.parse(sessionStorage.state ?? '{}'),
  setState: (state) => (sessionStorage.state = JSON.stringify(state)),
})`;

const builtPages = new Map<string, OutputFile[]>();

export interface StubHost<View> {
  readonly page: Page;
  /** All that the page has sent. */
  readonly sent: PageAction[];
  /** Uncaught errors, and what the content security policy refused. */
  readonly errors: string[];
  post(message: Partial<View>): Promise<void>;
  useTheme(theme: Theme): Promise<void>;
}

interface Options<View> {
  readonly theme?: Theme;
  readonly width?: number;
  readonly height?: number;
  /** Gives the messages that answer one from the page, such as its `ready`. */
  readonly answer?: (
    message: PageAction,
  ) => readonly Partial<View>[] | undefined | Promise<readonly Partial<View>[] | undefined>;
}

/** Builds one of our pages and shows it in a plain browser, under the editor's policy and theme. */
export async function showPage<View>(
  browser: Browser,
  name: string,
  { theme = 'dark', width = 1200, height = 760, answer }: Options<View> = {},
): Promise<StubHost<View>> {
  const outputFiles =
    builtPages.get(name) ?? (await build({ ...pageBundles(name), write: false })).outputFiles;
  builtPages.set(name, outputFiles);
  const webview = { asWebviewUri: () => ORIGIN, cspSource: ORIGIN } as unknown as vscode.Webview;
  const page = await browser.newPage({ viewport: { width, height } });
  const host: StubHost<View> = {
    page,
    sent: [],
    errors: [],
    // As JSON, which is how the editor sends it.
    post: (message) =>
      page.evaluate((json) => window.postMessage(JSON.parse(json), '*'), JSON.stringify(message)),
    useTheme: (next) =>
      page.evaluate(
        ([style, className]) => {
          const sheet = new CSSStyleSheet();
          sheet.replaceSync(style);
          document.adoptedStyleSheets = [sheet];
          document.body.className = className;
        },
        [themeStyle(next), `vscode-${next}`] as const,
      ),
  };
  page.on('pageerror', (error) => host.errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && host.errors.push(message.text()));
  await page.route('**/*', (route) => {
    const { pathname } = new URL(route.request().url());
    const file = outputFiles.find((output) => path.basename(output.path) === path.basename(pathname));
    if (!file)
      return route.fulfill({ contentType: 'text/html', body: webviewPage(webview, {} as vscode.Uri, name) });
    const contentType = pathname.endsWith('.css') ? 'text/css' : 'text/javascript';
    return route.fulfill({ contentType, body: Buffer.from(file.contents) });
  });
  await page.exposeFunction('toHost', async (message: PageAction) => {
    host.sent.push(message);
    for (const reply of (await answer?.(message)) ?? []) await host.post(reply);
  });
  await page.addInitScript(EDITOR_API);
  await page.goto(ORIGIN);
  await host.useTheme(theme);
  return host;
}
