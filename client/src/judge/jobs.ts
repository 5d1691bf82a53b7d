import * as vscode from 'vscode';
import type { PromptSuggestion } from '../../../server/src/protocol/critique';
import type { JudgeJob, VersionedPlace } from '../../../server/src/protocol/judging';
import { advance, NO_PROGRESS, type Progress } from '../../../server/src/protocol/progress';
import type { Server } from '../server';

interface RunningJob extends JudgeJob {
  readonly title: string;
  readonly progress: Progress;
  readonly cancellation: vscode.CancellationTokenSource;
}

interface Suggestion extends PromptSuggestion {
  /** The document whose faults it answers. */
  readonly uri: string;
}

const STATUS_PRIORITY = 102;

/** The judge's work: one job at a time, so that what is being paid for is always in view. */
export class Jobs implements vscode.Disposable {
  readonly #changes = new vscode.EventEmitter<void>();
  readonly #status = vscode.window.createStatusBarItem(
    'judge',
    vscode.StatusBarAlignment.Right,
    STATUS_PRIORITY,
  );
  readonly #listeners: vscode.Disposable;
  #running: RunningJob | null = null;
  #suggestion: Suggestion | null = null;
  #jobCount = 0;

  readonly onChange = this.#changes.event;

  constructor(server: Server) {
    this.#status.name = 'steplint: judge';
    this.#status.command = 'steplint.cancelCritique';
    this.#status.tooltip = 'Click to cancel.';
    this.#listeners = vscode.Disposable.from(
      server.onJobEvent(({ job, event }) => {
        if (this.#running?.job !== job) return;
        this.#running = { ...this.#running, progress: advance(this.#running.progress, event) };
        this.#changes.fire();
      }),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => {
        if (uri.toString() === this.#running?.uri) this.cancel();
      }),
    );
  }

  get running(): RunningJob | null {
    return this.#running;
  }

  /** The latest, until it is dismissed. */
  get suggestion(): Suggestion | null {
    return this.#suggestion;
  }

  set suggestion(suggestion: Suggestion | null) {
    this.#suggestion = suggestion;
    this.#changes.fire();
  }

  /** Ends the job before it, whose finished replies stay in the cache. Null if it is cancelled in turn. */
  async run<T>(
    title: string,
    place: VersionedPlace,
    work: (job: JudgeJob, token: vscode.CancellationToken) => Promise<T>,
  ): Promise<T | null> {
    this.cancel();
    const job = { ...place, job: ++this.#jobCount };
    const cancellation = new vscode.CancellationTokenSource();
    this.#show({ ...job, title, progress: NO_PROGRESS, cancellation });
    try {
      const result = await work(job, cancellation.token);
      return cancellation.token.isCancellationRequested ? null : result;
    } finally {
      if (this.#running?.job === job.job) this.#show(null);
      cancellation.dispose();
    }
  }

  cancel(): void {
    this.#running?.cancellation.cancel();
  }

  dispose(): void {
    this.cancel();
    vscode.Disposable.from(this.#listeners, this.#status, this.#changes).dispose();
  }

  #show(running: RunningJob | null): void {
    this.#running = running;
    if (running) {
      this.#status.text = `$(loading~spin) ${running.title}`;
      this.#status.show();
    } else this.#status.hide();
    void vscode.commands.executeCommand('setContext', 'steplint.isJudging', running !== null);
    this.#changes.fire();
  }
}
