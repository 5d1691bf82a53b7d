import * as vscode from 'vscode';
import { TRACE_LANGUAGE } from '../../../server/src/protocol/messages';

/** Opens a copy of an example, so that trying a fix changes nothing in the installation. */
export function registerSample(extensionUri: vscode.Uri): vscode.Disposable {
  return vscode.commands.registerCommand('steplint.openSample', async () => {
    const bytes = await vscode.workspace.fs.readFile(
      vscode.Uri.joinPath(extensionUri, 'examples/mole-ratio.trace'),
    );
    const content = new TextDecoder().decode(bytes);
    await vscode.window.showTextDocument(
      await vscode.workspace.openTextDocument({ language: TRACE_LANGUAGE, content }),
    );
  });
}
