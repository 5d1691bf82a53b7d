import * as vscode from 'vscode';
import { MANY_CALLS } from '../../../server/src/protocol/critique';
import type { FromTrustPage, TrustView } from '../../../server/src/protocol/trust';
import { openPage, type Page } from '../editor/page';
import { askBeforeCalls } from '../judge/consent';
import { judgeSetup } from '../judge/settings';
import { failureText } from '../notices';
import type { Server } from '../server';
import type { LabelledFiles } from './files';

type Result = Partial<Pick<TrustView, 'evaluation' | 'calibration'>>;

/** The trust report on some files, in a tab of its own. */
export class TrustPage {
  readonly #server: Server;
  readonly #uris: readonly string[];
  readonly #page: Page<TrustView>;
  #view: Omit<TrustView, 'judge'>;
  #judged: TrustView['evaluation'] = null;
  #work: vscode.CancellationTokenSource | undefined;

  constructor(server: Server, extensionUri: vscode.Uri, { label, uris }: LabelledFiles) {
    this.#server = server;
    this.#uris = uris;
    this.#view = { subject: label, busy: null, failure: null, evaluation: null, calibration: null };
    this.#page = openPage<TrustView, FromTrustPage>(extensionUri, {
      name: 'trust',
      title: `Trust: ${label}`,
      receive: ({ type }) => this.act(type),
    });
    this.#page.panel.onDidDispose(() => this.#work?.cancel());
  }

  async act(action: FromTrustPage['type']): Promise<void> {
    const uris = this.#uris;
    const measure = async (token: vscode.CancellationToken, ofJudge = false): Promise<Result> => ({
      evaluation: await this.#server.request('steplint/evaluate', { uris, ofJudge }, token),
    });
    switch (action) {
      case 'ready':
        this.#show({});
        return;
      case 'cancel':
        return this.#work?.cancel();
      case 'measureScorer':
        return this.#run('Scoring the labelled traces…', measure);
      case 'measureJudge':
        if (!(await this.#agreesToCost())) return;
        return this.#run('Asking the judge about the labelled traces…', async (token) => {
          const result = await measure(token, true);
          this.#judged = result.evaluation ?? null;
          return result;
        });
      case 'calibrate':
        return this.#run('Calibrating…', async (token) => {
          const calibration = await this.#server.request('steplint/calibrate', { uris }, token);
          return { calibration, ...(calibration.savedIn !== null && (await measure(token))) };
        });
      case 'removeCalibration':
        return this.#run('Scoring the labelled traces…', async (token) => {
          await this.#server.request('steplint/removeCalibration', { uris });
          return measure(token);
        });
    }
  }

  async #run(busy: string, work: (token: vscode.CancellationToken) => Promise<Result>): Promise<void> {
    this.#work?.cancel();
    const own = (this.#work = new vscode.CancellationTokenSource());
    this.#show({ busy, failure: null, calibration: null });
    const result = await work(own.token).catch((error: unknown) => ({
      failure: own.token.isCancellationRequested ? 'Cancelled.' : failureText(error),
    }));
    if (this.#work === own) this.#show({ ...result, busy: null });
  }

  async #agreesToCost(): Promise<boolean> {
    const estimate = await this.#server.request('steplint/estimateEvaluation', { uris: this.#uris });
    return estimate.most <= MANY_CALLS || (await askBeforeCalls(estimate, ['Measure'])) !== undefined;
  }

  #show(change: Partial<TrustView>): void {
    this.#view = { ...this.#view, ...change };
    const setup = judgeSetup();
    const isShown = this.#judged !== null && this.#judged === this.#view.evaluation;
    this.#page.post({
      ...this.#view,
      judge: typeof setup === 'string' ? null : { name: setup.model, isShown },
    });
  }
}
