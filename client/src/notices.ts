import * as vscode from 'vscode';

const BRIEF_NOTICE_MS = 4000;

/** For the outcome of a key press, which does not deserve a notification. */
export function sayBriefly(message: string): void {
  vscode.window.setStatusBarMessage(`steplint: ${message}`, BRIEF_NOTICE_MS);
}

/** Resolves to the action that the user chose, if any. */
export async function showFailure(
  subject: string,
  error: unknown,
  ...actions: string[]
): Promise<string | undefined> {
  return vscode.window.showWarningMessage(`${withoutLinks(subject)}: ${failureText(error)}`, ...actions);
}

export function failureText(error: unknown): string {
  return withoutLinks(error instanceof Error ? error.message : String(error));
}

/** Notifications turn `[text](target)` into a link, which a trace's own text must never become. */
export function withoutLinks(text: string): string {
  return text.replaceAll('](', '] (');
}

export function inform(message: string, ...actions: string[]): Thenable<string | undefined> {
  return vscode.window.showInformationMessage(withoutLinks(message), ...actions);
}

/** Whether the workspace is trusted. If it is not, it tells the user what waits for that. */
export function confirmTrust(subject = 'Judges'): boolean {
  if (vscode.workspace.isTrusted) return true;
  void inform(`${subject} wait until you trust this workspace.`, 'Manage Workspace Trust').then(
    (choice) => choice && vscode.commands.executeCommand('workbench.trust.manage'),
  );
  return false;
}

/** Registers each under "steplint." and its name. A failure is shown to the user. */
export function registerCommands(commands: Record<string, (...args: never[]) => unknown>): vscode.Disposable {
  const registered = Object.entries(commands).map(([name, command]) =>
    vscode.commands.registerCommand(`steplint.${name}`, async (...args: never[]) => {
      try {
        await command(...args);
      } catch (error) {
        void showFailure('steplint', error);
      }
    }),
  );
  return vscode.Disposable.from(...registered);
}
