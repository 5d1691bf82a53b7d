import * as vscode from 'vscode';
import { showFailure } from '../notices';
import { webviewPage } from './webview-page';

export interface PageOptions<FromPage> {
  /** The page's folder in `client/src/webview/`. The panel's type is "steplint." and this. */
  readonly name: string;
  readonly title: string;
  readonly column?: vscode.ViewColumn;
  readonly preserveFocus?: boolean;
  readonly options?: vscode.WebviewPanelOptions;
  /** A rejection is shown to the user. */
  readonly receive: (message: FromPage) => unknown;
}

export interface Page<ToPage> {
  readonly panel: vscode.WebviewPanel;
  /** Does nothing once the panel is closed. */
  readonly post: (message: ToPage) => void;
}

/** Opens one of our pages in a tab. A hidden page is unloaded unless its options say otherwise, and starts afresh. */
export function openPage<ToPage, FromPage>(
  extensionUri: vscode.Uri,
  { name, title, column, preserveFocus, options, receive }: PageOptions<FromPage>,
): Page<ToPage> {
  const folder = vscode.Uri.joinPath(extensionUri, 'dist/webview');
  const panel = vscode.window.createWebviewPanel(
    `steplint.${name}`,
    title,
    { viewColumn: column ?? vscode.ViewColumn.Active, preserveFocus },
    { enableFindWidget: true, ...options, enableScripts: true, localResourceRoots: [folder] },
  );
  const { webview } = panel;
  let isOpen = true;
  panel.onDidDispose(() => (isOpen = false));
  webview.onDidReceiveMessage(async (message: FromPage) => {
    try {
      await receive(message);
    } catch (error) {
      if (isOpen) void showFailure(panel.title, error);
    }
  });
  webview.html = webviewPage(webview, folder, name);
  return { panel, post: (message) => void (isOpen && webview.postMessage(message)) };
}
