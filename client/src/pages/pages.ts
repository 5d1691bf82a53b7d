import * as vscode from 'vscode';
import type { PageView } from '../../../server/src/protocol/pages';
import { Page, type PageKind, type Services } from './page';
import { webviewPage } from './webview-page';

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
          const files = saved?.files?.map((file) => vscode.Uri.parse(file));
          // A hidden tab comes back only when it is shown, and its page may have been opened again by then.
          if (files) pageOn(files)?.panel.dispose();
          if (files) fill(panel, files);
          else panel.dispose();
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
}
