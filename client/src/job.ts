import * as vscode from 'vscode';
import type { Watcher, WorkDone } from '../../server/src/protocol/requesting';
import { withoutLinks } from './notices';

/** It hands the watcher on to its requests. */
export type Task<Result> = (
  watcher: Watcher & { readonly token: vscode.CancellationToken },
) => Promise<Result>;

/** Long work, one task at a time. */
export class Job {
  #running: vscode.CancellationTokenSource | undefined;

  /** A cancelled task runs until it has wound up. */
  get isRunning(): boolean {
    return this.#running !== undefined;
  }

  /** Cancels the task before it. Undefined if it is cancelled in turn, however it then ends. */
  async run<Result>(task: Task<Result>, show?: (progress: WorkDone) => void): Promise<Result | undefined> {
    this.cancel();
    const own = (this.#running = new vscode.CancellationTokenSource());
    const { token } = own;
    const onProgress: typeof show = show && ((progress) => token.isCancellationRequested || show(progress));
    try {
      const result = await task({ token, onProgress });
      return token.isCancellationRequested ? undefined : result;
    } catch (error) {
      if (token.isCancellationRequested) return undefined;
      throw error;
    } finally {
      if (this.#running === own) this.#running = undefined;
    }
  }

  cancel(): void {
    this.#running?.cancel();
  }
}

/** Runs a job under a notification. Undefined if the user cancels, unless it `windsUp` with what it has. */
export async function withNotification<Result>(
  title: string,
  task: Task<Result>,
  { windsUp = false } = {},
): Promise<Result | undefined> {
  const options = {
    title: withoutLinks(title),
    location: vscode.ProgressLocation.Notification,
    cancellable: true,
  };
  return vscode.window.withProgress(options, async (bar, token) => {
    let shown = 0;
    const onProgress = ({ message, percentage = 0 }: WorkDone): void => {
      // The bar can only grow.
      const increment = Math.max(0, percentage - shown);
      shown += increment;
      if (message) bar.report({ message: withoutLinks(message), increment });
    };
    try {
      const result = await task({ token, onProgress });
      return token.isCancellationRequested && !windsUp ? undefined : result;
    } catch (error) {
      if (token.isCancellationRequested) return undefined;
      throw error;
    }
  });
}
