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

/** Undefined if the user cancels. */
export async function cancellably<T>(
  title: string,
  work: (
    token: vscode.CancellationToken,
    bar: vscode.Progress<{ message: string; increment: number }>,
  ) => Promise<T>,
): Promise<T | undefined> {
  const options = {
    title: withoutLinks(title),
    location: vscode.ProgressLocation.Notification,
    cancellable: true,
  };
  return vscode.window.withProgress(options, async (bar, token) => {
    try {
      const result = await work(token, bar);
      return token.isCancellationRequested ? undefined : result;
    } catch (error) {
      if (token.isCancellationRequested) return undefined;
      throw error;
    }
  });
}
