import * as vscode from 'vscode';
import { editorsOf, toRange } from '../documents';
import type { Server } from '../server';

/** Tints what the user said in an agent's run, so that each turn stands out from the model's own steps. */
export function registerTurns(server: Server): vscode.Disposable {
  const style = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor('steplint.userTurn'),
  });
  const draw = (editor: vscode.TextEditor): void => {
    const overview = server.overviewOf(editor.document);
    if (overview && overview.version !== editor.document.version) return;
    editor.setDecorations(style, overview?.traces.flatMap(({ turns }) => turns.map(toRange)) ?? []);
  };
  return vscode.Disposable.from(
    style,
    server.onOverview(({ uri }) => editorsOf(uri).forEach(draw)),
    vscode.window.onDidChangeVisibleTextEditors((editors) => editors.forEach(draw)),
  );
}
