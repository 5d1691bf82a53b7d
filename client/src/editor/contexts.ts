import * as vscode from 'vscode';
import type { Server } from '../server';
import { followCursor } from './cursor';

/** Tells menus, keys and the Command Palette what the trace under the cursor offers. */
export function registerContexts(server: Server): vscode.Disposable {
  const told = new Map<string, boolean>();
  return followCursor(server, (now) => {
    const contexts = {
      hasTrace: now !== null,
      hasFindings: now?.trace.hasFindings ?? false,
      hasDismissed: now?.trace.hasDismissed ?? false,
      isCritiqued: now?.trace.isCritiqued ?? false,
    };
    for (const [name, value] of Object.entries(contexts)) {
      if (told.get(name) !== value)
        void vscode.commands.executeCommand('setContext', `steplint.${name}`, value);
      told.set(name, value);
    }
  });
}
