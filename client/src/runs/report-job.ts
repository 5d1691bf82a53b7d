import * as vscode from 'vscode';
import type { ToReportPage, Work } from '../../../server/src/protocol/run-pages';
import type { RunNews } from '../../../server/src/protocol/run-requests';
import { failureText } from '../notices';
import type { Controller } from './run-pages';

interface Parts<Result> {
  readonly post: (message: ToReportPage<Result>) => void;
  readonly names: () => readonly string[];
  readonly request: (afresh: boolean, token: vscode.CancellationToken) => Promise<Result>;
}

/** Makes a comparison or a ranking. Its figures must not shift under the reader, so a change only marks it stale. */
export class ReportJob<Result> {
  readonly #parts: Parts<Result>;
  #running: vscode.CancellationTokenSource | null = null;
  #result: Result | null = null;
  #work: Work | null = null;
  #isStale = false;
  #isAfresh = false;

  constructor(parts: Parts<Result>) {
    this.#parts = parts;
  }

  get result(): Result | null {
    return this.#result;
  }

  /** The controller of a page that shows this job. */
  controller<FromPage>(receive: Controller<FromPage>['receive']): Controller<FromPage> {
    return {
      receive,
      uriOf: (file) => vscode.Uri.file(file),
      onNews: (news) => this.#onNews(news),
      onChange: (afresh) => this.#onChange(afresh),
      dispose: () => this.#stop(),
    };
  }

  async receive(type: 'ready' | 'cancel' | 'again'): Promise<void> {
    if (type === 'cancel') {
      this.#stop();
      this.#show({ state: 'cancelled' });
    } else if (type === 'ready' && this.#work) {
      this.#show(this.#work);
      this.#parts.post({ type: 'result', result: this.#result });
    } else await this.start();
  }

  async start(): Promise<void> {
    this.#stop();
    const running = (this.#running = new vscode.CancellationTokenSource());
    const afresh = this.#isAfresh;
    [this.#isAfresh, this.#isStale] = [false, false];
    this.#setResult(null);
    this.#show({ state: 'working', checked: 0, calls: 0 });
    try {
      const result = await this.#parts.request(afresh, running.token);
      if (this.#running !== running) return;
      this.#setResult(result);
      this.#showEnd();
    } catch (error) {
      if (this.#running === running) this.#show({ state: 'failed', reason: failureText(error) });
    }
  }

  #stop(): void {
    this.#running?.cancel();
    this.#running = null;
  }

  #onNews(news: RunNews): void {
    if ('checked' in news && this.#work?.state === 'working')
      this.#show({ state: 'working', checked: news.checked, calls: news.calls });
  }

  #onChange(afresh: boolean): void {
    this.#isStale = true;
    this.#isAfresh ||= afresh;
    if (this.#result) this.#showEnd();
  }

  #showEnd(): void {
    this.#show({ state: this.#isStale ? 'stale' : 'done' });
  }

  #setResult(result: Result | null): void {
    this.#result = result;
    this.#parts.post({ type: 'result', result });
  }

  #show(work: Work): void {
    this.#work = work;
    this.#parts.post({ type: 'work', names: this.#parts.names(), work });
  }
}
