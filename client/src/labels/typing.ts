import * as vscode from 'vscode';
import { sayBriefly } from '../notices';

/** By key, as package.json binds them. */
const COMMANDS: Readonly<Partial<Record<string, string>>> = {
  g: 'labelGood',
  n: 'labelNeutral',
  b: 'labelBad',
  c: 'clearLabel',
  s: 'skipStep',
  u: 'undoLabel',
  h: 'toggleScores',
};

export function refuseEdit(): void {
  sayBriefly('press Esc to stop labelling and edit the text');
}

/** Until it is disposed of, nothing that is typed reaches a text. A capital labels as its small letter does. */
export function takeOverTyping(): vscode.Disposable {
  try {
    return vscode.commands.registerCommand('type', async ({ text }: { readonly text: string }) => {
      const command = COMMANDS[text.toLowerCase()];
      if (command) await vscode.commands.executeCommand(`steplint.${command}`);
      else refuseEdit();
    });
  } catch {
    // Only one extension can, and one that emulates Vim already does. The bound keys still label.
    return vscode.Disposable.from();
  }
}
