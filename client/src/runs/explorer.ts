import * as vscode from 'vscode';
import type { ExportKind } from '../../../server/src/protocol/explorer';
import { counted } from '../../../server/src/protocol/figures';
import type { FromExplorer, ToExplorer } from '../../../server/src/protocol/run-pages';
import type { RunNews } from '../../../server/src/protocol/run-requests';
import { failureText } from '../notices';
import { nameOf } from '../records/address';
import { askForTarget, tellExported } from './exports';
import type { Controller, RunPage } from './run-pages';
import { isPartOf, type Run } from './watch-runs';

/** Keeps the explorer's page up with its run. */
export class Explorer implements Controller<FromExplorer> {
  readonly #page: RunPage<ToExplorer>;
  readonly #run: Run;
  readonly #edits: vscode.Disposable;
  #pass: vscode.CancellationTokenSource | null = null;
  /** A change during a pass waits for its end, or a file that keeps growing would never be scored. */
  #isBehind = false;
  #isAfresh = false;
  #scores = true;
  #failure: string | null = null;
  #isUnsaved = false;

  constructor(page: RunPage<ToExplorer>, run: Run) {
    this.#page = page;
    this.#run = run;
    const follow = (): void => {
      if (this.#isUnsaved !== this.#hasEdits()) this.#postStatus();
    };
    this.#edits = vscode.Disposable.from(
      vscode.workspace.onDidChangeTextDocument(follow),
      vscode.workspace.onDidSaveTextDocument(follow),
      vscode.workspace.onDidCloseTextDocument(follow),
    );
  }

  uriOf(file: string): vscode.Uri {
    return file === '' ? this.#run.uri : vscode.Uri.joinPath(this.#run.uri, file);
  }

  async receive(message: FromExplorer): Promise<void> {
    if (message.type === 'export') return this.#export(message.kind, message.keys);
    this.#scores = message.type !== 'cancel';
    if (this.#scores) this.onChange(message.type !== 'resume');
    else this.#pass?.cancel();
  }

  onNews(news: RunNews): void {
    if ('update' in news) this.#page.post({ type: 'update', ...news.update });
  }

  onChange(afresh: boolean): void {
    this.#isBehind = true;
    this.#isAfresh ||= afresh;
    if (!this.#pass) void this.#catchUp();
    else if (afresh) this.#pass.cancel();
  }

  dispose(): void {
    this.#isBehind = false;
    this.#pass?.cancel();
    this.#edits.dispose();
  }

  async #catchUp(): Promise<void> {
    const { server, view } = this.#page;
    while (this.#isBehind) {
      const order = { view, run: this.#run.uri.toString(), afresh: this.#isAfresh, scores: this.#scores };
      const pass = (this.#pass = new vscode.CancellationTokenSource());
      [this.#isBehind, this.#isAfresh, this.#failure] = [false, false, null];
      this.#postStatus();
      await server.request('steplint/explore', order, pass.token).catch((error: unknown) => {
        if (!pass.token.isCancellationRequested) this.#failure = failureText(error);
      });
      pass.dispose();
    }
    this.#pass = null;
    this.#postStatus();
  }

  #hasEdits(): boolean {
    return vscode.workspace.textDocuments.some(({ uri, isDirty }) => isDirty && isPartOf(uri, this.#run));
  }

  #postStatus(): void {
    this.#isUnsaved = this.#hasEdits();
    const status = { name: nameOf(this.#run.uri), failure: this.#failure, isUnsaved: this.#isUnsaved };
    this.#page.post({ type: 'status', status });
  }

  async #export(kind: ExportKind, keys: readonly string[]): Promise<void> {
    const { server, view } = this.#page;
    const title =
      kind === 'csv'
        ? 'Export CSV'
        : this.#run.isFolder
          ? 'Export Records to a New Folder'
          : 'Export Records';
    const target = await askForTarget(
      this.#run,
      title,
      kind === 'csv' ? 'table' : 'filtered',
      kind === 'csv' ? '.csv' : null,
    );
    if (!target) return;
    const { traces, others } = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: `Writing ${nameOf(target)}` },
      () => server.request('steplint/exportRows', { view, kind, keys, target: target.toString() }),
    );
    const remark = others > 0 ? ` Their records also hold ${counted(others, 'other trace')}.` : '';
    await tellExported(`Exported ${counted(traces, 'trace')} to ${nameOf(target)}.${remark}`, target);
  }
}
