import * as vscode from 'vscode';
import type { Server } from '../server';
import { chosenScorer } from './settings';

const SCROLL_PAUSE_MS = 200;

/** Tells the server what is on screen, which a slow scorer does first. */
export function registerViewReports(server: Server): vscode.Disposable {
  let timer: NodeJS.Timeout | undefined;
  const report = (): void => {
    if (chosenScorer() === null) return;
    const visible = vscode.window.visibleTextEditors.flatMap(({ document, visibleRanges }) =>
      visibleRanges.map(({ start, end }) => ({
        uri: document.uri.toString(),
        first: start.line,
        last: end.line,
      })),
    );
    void server.tellView(visible);
  };
  const reportSoon = (): void => {
    clearTimeout(timer);
    timer = setTimeout(report, SCROLL_PAUSE_MS);
  };
  return vscode.Disposable.from(
    server.onScorerStatus(report),
    vscode.window.onDidChangeVisibleTextEditors(reportSoon),
    vscode.window.onDidChangeTextEditorVisibleRanges(reportSoon),
    { dispose: () => clearTimeout(timer) },
  );
}
