import * as vscode from 'vscode';
import { withoutIcons } from '../../../server/src/protocol/remarks';
import { nameOf } from '../documents';
import type { Draft, Drafts } from './drafts';
import { chosenPolicy, onPolicyChange } from '../models/policy';
import { scopesOf } from './scopes';

/** What can be done with a prompt stands above its first line, and behind a button for those who hide lenses. */
export function registerPromptLenses(drafts: Drafts): vscode.Disposable {
  const changes = new vscode.EventEmitter<void>();
  const refresh = (): void => {
    const document = vscode.window.activeTextEditor?.document;
    void vscode.commands.executeCommand(
      'setContext',
      'steplint.isPrompt',
      !!(document && drafts.of(document)),
    );
  };
  refresh();
  return vscode.Disposable.from(
    drafts.onChange(() => changes.fire()),
    drafts.onChange(refresh),
    onPolicyChange(() => changes.fire()),
    vscode.window.onDidChangeActiveTextEditor(refresh),
    vscode.languages.registerCodeLensProvider([{ scheme: 'file' }, { scheme: 'untitled' }], {
      onDidChangeCodeLenses: changes.event,
      provideCodeLenses: (document) => {
        const draft = drafts.of(document);
        return (
          draft && commandsFor(draft).map((each) => new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), each))
        );
      },
    }),
  );
}

function commandsFor(draft: Draft): vscode.Command[] {
  const { uri } = draft.document;
  return [
    ...scopesOf(draft).map(({ name, title }) => ({
      title: `Try on ${title}`,
      command: 'steplint.tryPrompt',
      arguments: [uri, name],
    })),
    { title: 'Improve…', command: 'steplint.improvePrompt', arguments: [uri] },
    { title: `Run: ${nameOf(vscode.Uri.parse(draft.run))}`, command: 'steplint.tryFile', arguments: [uri] },
    { title: `Model: ${chosenPolicy()?.model ?? 'choose…'}`, command: 'steplint.choosePolicy' },
  ].map((command) => ({ ...command, title: withoutIcons(command.title) }));
}
