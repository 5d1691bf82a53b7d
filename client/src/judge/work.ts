import * as vscode from 'vscode';
import type { CritiqueEvent, PromptSuggestion } from '../../../server/src/protocol/critique';
import type { VersionedPlace } from '../../../server/src/protocol/judging';
import { advance, NO_PROGRESS, type Progress } from '../../../server/src/protocol/progress';
import type { Watcher } from '../../../server/src/protocol/requesting';
import { Job } from '../job';
import { JUDGE_SECTION } from '../models/settings';

interface Running {
  readonly title: string;
  readonly place: VersionedPlace;
  readonly progress: Progress;
}

const STATUS_PRIORITY = 102;

/** The judge's work: one task at a time, so that what is being paid for is always in view. */
export class JudgeWork implements vscode.Disposable {
  readonly job = new Job();
  running: Running | null = null;
  /** The latest, until it is dismissed, with the document whose faults it answers. */
  suggestion: (PromptSuggestion & { readonly uri: string }) | null = null;
  readonly #changes = new vscode.EventEmitter<void>();
  readonly #status = vscode.window.createStatusBarItem(
    'judge',
    vscode.StatusBarAlignment.Right,
    STATUS_PRIORITY,
  );
  readonly #listeners: vscode.Disposable;

  /** Of the job, or of the judge. */
  readonly onChange = this.#changes.event;

  constructor() {
    this.#status.name = 'steplint: judge';
    this.#status.command = 'steplint.cancelCritique';
    this.#status.tooltip = 'Click to cancel.';
    this.#listeners = vscode.Disposable.from(
      this.#status,
      vscode.workspace.onDidCloseTextDocument(({ uri }) => {
        if (uri.toString() === this.running?.place.uri) this.job.cancel();
      }),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.#changes.fire()),
      vscode.workspace.onDidChangeConfiguration((change) => {
        if (change.affectsConfiguration(JUDGE_SECTION)) this.#changes.fire();
      }),
    );
  }

  /** Ends the task before it, whose finished replies stay in the cache. */
  async run<Result>(
    title: string,
    place: VersionedPlace,
    task: (watcher: Watcher<CritiqueEvent>) => Promise<Result>,
  ): Promise<Result | undefined> {
    const own = { title, place, progress: NO_PROGRESS };
    const onPart = (event: CritiqueEvent): void => {
      own.progress = advance(own.progress, event);
      this.#changes.fire();
    };
    this.#show(own);
    try {
      return await this.job.run(({ token }) => task({ token, onPart }));
    } finally {
      if (this.running === own) this.#show(null);
    }
  }

  dispose(): void {
    this.job.cancel();
    this.#listeners.dispose();
  }

  #show(running: Running | null): void {
    this.running = running;
    this.#status.text = `$(loading~spin) ${running?.title}`;
    this.#status[running ? 'show' : 'hide']();
    void vscode.commands.executeCommand('setContext', 'steplint.isJudging', running !== null);
    this.#changes.fire();
  }
}
