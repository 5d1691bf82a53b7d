import { type CodeAction, CodeActionKind, type Command, type Diagnostic } from 'vscode-languageserver';
import type { Commands } from '../../../protocol/messages';

export function clientCommand<Name extends keyof Commands>(
  title: string,
  command: Name,
  ...args: Commands[Name]
): Command {
  return { title, command, arguments: args };
}

export function actionFor(command: Command, diagnostics?: Diagnostic[]): CodeAction {
  return { title: command.title, kind: CodeActionKind.QuickFix, diagnostics, command };
}

export function pickFieldsCommand(uri: string): Command {
  return clientCommand('Choose the fields of this file…', 'steplint.pickFields', uri);
}
