import * as vscode from 'vscode';
import type { Overview, TraceOverview } from '../../../server/src/protocol/messages';
import { nearestIndex } from '../../../server/src/protocol/positions';
import type { Server } from '../server';

export interface CursorTrace {
  readonly overview: Overview;
  readonly trace: TraceOverview;
}

/** Tells of the trace under the cursor, or that there is none, whenever that may have changed. */
export function followCursor(server: Server, listener: (now: CursorTrace | null) => void): vscode.Disposable {
  const update = (): void => {
    const editor = vscode.window.activeTextEditor;
    const overview = editor && server.overviewOf(editor.document);
    const trace = editor && overview?.traces[nearestIndex(overview.traces, editor.selection.active)];
    listener(overview && trace ? { overview, trace } : null);
  };
  return vscode.Disposable.from(
    server.onOverview(update),
    vscode.window.onDidChangeActiveTextEditor(update),
    vscode.window.onDidChangeTextEditorSelection(update),
    vscode.workspace.onDidOpenTextDocument(update),
  );
}
