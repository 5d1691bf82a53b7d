import * as vscode from 'vscode';
import { markText, scoreText } from '../../../server/src/protocol/marks';
import type { Overview, TraceOverview } from '../../../server/src/protocol/messages';
import { nearestIndex } from '../../../server/src/protocol/positions';
import type { Server } from '../server';

const PRIORITY = 101;

/** Shows the score of the trace under the cursor, and tells menus and keys whether there is one. */
export function registerStatus(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('score', vscode.StatusBarAlignment.Right, PRIORITY);
  item.name = 'steplint: trace score';
  item.command = 'steplint.showCritique';
  let hadTrace = false;

  const update = (): void => {
    const editor = vscode.window.activeTextEditor;
    const overview = editor && server.overviewOf(editor.document);
    const trace = overview?.traces[editor ? nearestIndex(overview.traces, editor.selection.active) : -1];
    const hasTrace = trace !== undefined;
    if (hasTrace !== hadTrace)
      void vscode.commands.executeCommand('setContext', 'steplint.hasTrace', hasTrace);
    hadTrace = hasTrace;
    if (!overview || !trace) {
      item.hide();
      return;
    }
    item.text = `steplint ${overview.isComplete ? '' : '$(loading~spin) '}${markText(trace.mark)}${trace.mark.isStandIn ? ' (built-in)' : ''}`;
    item.tooltip = tooltip(overview, trace);
    item.accessibilityInformation = { label: `steplint: ${trace.summary}` };
    item.show();
  };

  return vscode.Disposable.from(
    item,
    server.onOverview(update),
    vscode.window.onDidChangeActiveTextEditor(update),
    vscode.window.onDidChangeTextEditorSelection(update),
    vscode.workspace.onDidOpenTextDocument(update),
  );
}

function tooltip(overview: Overview, trace: TraceOverview): string {
  const { traces, isComplete } = overview;
  const faulty = traces.filter(({ suspects }) => suspects.length > 0).length;
  return [
    trace.summary,
    scoreText(trace.mark, overview),
    traces.length > 1 &&
      `${faulty} of ${traces.length} traces${isComplete ? '' : ' so far'} have a suspect step.`,
    'Click for the critique.',
  ]
    .filter(Boolean)
    .join('\n');
}
