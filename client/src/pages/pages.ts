import * as vscode from 'vscode';
import type { PageView } from '../../../server/src/protocol/pages';
import { Page, type PageKind, type Services } from './page';
import { webviewPage } from './webview-page';

const OPENED = 'pages.v1';
const MOST_REMEMBERED = 200;

/** Opens our pages, and brings back those of the window before. */
export class Pages {
  readonly #context: vscode.ExtensionContext;
  readonly #services: Services;

  constructor(context: vscode.ExtensionContext, services: Services) {
    this.#context = context;
    this.#services = services;
  }

  /** Gives the function that shows this kind of page on some files. There is one page for the same files. */
  register<View extends PageView>(kind: PageKind<View, never>): (files: readonly vscode.Uri[]) => void {
    const type = `steplint.${kind.name}`;
    const folder = vscode.Uri.joinPath(this.#context.extensionUri, 'dist/webview');
    const pages = new Set<Page<View>>();
    const fill = (panel: vscode.WebviewPanel, files: readonly vscode.Uri[]): void => {
      this.#remember(keyOf(type, files));
      const page = new Page(kind, panel, files, this.#services);
      pages.add(page);
      panel.onDidDispose(() => pages.delete(page));
      // The folder moves with each version of the extension.
      panel.webview.options = { enableScripts: true, localResourceRoots: [folder] };
      panel.webview.html = webviewPage(panel.webview, folder, kind.name);
    };
    const pageOn = (files: readonly vscode.Uri[]): Page<View> | undefined =>
      [...pages].find((page) => page.files.join(' ') === files.join(' '));

    this.#context.subscriptions.push(
      vscode.window.registerWebviewPanelSerializer(type, {
        deserializeWebviewPanel: (panel, saved?: Partial<PageView>) => {
          // A page writes its own state, so that can only name files on which the user has opened it.
          if (Array.isArray(saved?.files) && this.#opened.includes(keyOf(type, saved.files))) {
            const files = saved.files.map((file: string) => vscode.Uri.parse(file));
            // A hidden tab comes back only when it is shown, and its page may have been opened again by then.
            pageOn(files)?.panel.dispose();
            fill(panel, files);
          } else panel.dispose();
          return Promise.resolve();
        },
      }),
    );
    return (files) => {
      const preserveFocus = kind.column === vscode.ViewColumn.Beside;
      const open = pageOn(files)?.panel;
      if (open) {
        if (!preserveFocus || !open.visible) open.reveal(undefined, preserveFocus);
        return;
      }
      const place = { viewColumn: kind.column ?? vscode.ViewColumn.Active, preserveFocus };
      const options = { retainContextWhenHidden: true, enableFindWidget: kind.isSearchable };
      fill(vscode.window.createWebviewPanel(type, kind.prefix, place, options), files);
    };
  }

  get #opened(): string[] {
    return this.#context.workspaceState.get(OPENED, []);
  }

  #remember(key: string): void {
    const latest = [...new Set([key, ...this.#opened])].slice(0, MOST_REMEMBERED);
    void this.#context.workspaceState.update(OPENED, latest);
  }
}

/** In any order, since a comparison can swap its runs. */
function keyOf(type: string, files: readonly unknown[]): string {
  return JSON.stringify([type, ...files.map(String).sort()]);
}
