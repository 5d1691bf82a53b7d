import { randomUUID } from 'node:crypto';
import type * as vscode from 'vscode';

/** The page for one of the bundles in a folder. It can load nothing else and reach no server. */
export function webviewPage(webview: vscode.Webview, folder: vscode.Uri, bundle: string): string {
  const nonce = randomUUID();
  const base = `${webview.asWebviewUri(folder).toString()}/${bundle}`;
  const own = webview.cspSource;
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${own}; font-src ${own}; script-src 'nonce-${nonce}'">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <link rel="stylesheet" href="${base}.css">
  </head>
  <body><script nonce="${nonce}" src="${base}.js"></script></body>
</html>`;
}
