import type { Command } from 'vscode-languageserver';
import type { Commands } from '../../protocol/messages';

export function clientCommand<Name extends keyof Commands>(
  title: string,
  command: Name,
  ...args: Commands[Name]
): Command {
  return { title, command, arguments: args };
}
