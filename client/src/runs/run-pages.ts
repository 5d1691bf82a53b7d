import * as vscode from 'vscode';
import type { FromRunPage } from '../../../server/src/protocol/run-pages';
import {
  CONFIRM_CALLS_REQUEST,
  type PlannedCalls,
  RUN_NOTIFICATION,
  type RunEvent,
  type RunNews,
} from '../../../server/src/protocol/run-requests';
import { openPage, type Page } from '../editor/page';
import { askBeforeCalls } from '../judge/consent';
import { openTrace } from '../records/open-trace';
import type { Server } from '../server';
import { type Run, watchRuns } from './watch-runs';

export interface RunPage<ToPage> extends Page<ToPage> {
  readonly server: Server;
  readonly view: number;
}

type PlaceMessage = Extract<FromRunPage, { type: 'open' | 'showSource' | 'pickFields' }>;

/** What is particular to one kind of page. */
export interface Controller<FromPage> {
  /** The file that a row or a problem names. */
  uriOf(file: string): vscode.Uri;
  receive(message: Exclude<FromPage, PlaceMessage>): unknown;
  onNews(news: RunNews): void;
  onChange(afresh: boolean): void;
  dispose(): void;
}

interface Order<ToPage, FromPage> {
  readonly name: string;
  readonly title: string;
  readonly runs: readonly Run[];
  readonly control: (page: RunPage<ToPage>) => Controller<FromPage>;
}

/** The open pages that show runs, one for each kind and run. */
export class RunPages implements vscode.Disposable {
  readonly #server: Server;
  readonly #extensionUri: vscode.Uri;
  readonly #panels = new Map<string, vscode.WebviewPanel>();
  readonly #listeners = new Map<number, (news: RunNews) => void>();
  #connected: Promise<void> | undefined;
  #viewCount = 0;

  constructor(server: Server, extensionUri: vscode.Uri) {
    this.#server = server;
    this.#extensionUri = extensionUri;
  }

  async show<ToPage, FromPage extends { readonly type: string }>({
    name,
    title,
    runs,
    control,
  }: Order<ToPage, FromPage>): Promise<void> {
    await (this.#connected ??= this.#connect());
    const key = JSON.stringify([name, ...runs.map(({ uri }) => uri.toString())]);
    const known = this.#panels.get(key);
    known?.reveal();
    if (known) return;
    const [server, view] = [this.#server, ++this.#viewCount];
    const page = openPage<ToPage, FromPage>(this.#extensionUri, {
      name,
      title,
      // A page's rows, filters and place are costly to make again. Its tables are not all drawn, so it cannot be searched as text.
      options: { retainContextWhenHidden: true, enableFindWidget: false },
      receive: (message) =>
        isPlace(message)
          ? this.#goTo(message, (file) => controller.uriOf(file))
          : controller.receive(message as Exclude<FromPage, PlaceMessage>),
    });
    const controller = control({ ...page, server, view });
    const watcher = watchRuns(runs, (afresh) => controller.onChange(afresh));
    this.#panels.set(key, page.panel);
    this.#listeners.set(view, (news) => controller.onNews(news));
    page.panel.onDidDispose(() => {
      this.#panels.delete(key);
      this.#listeners.delete(view);
      vscode.Disposable.from(watcher, controller).dispose();
      // A server that has ended keeps nothing.
      server.request('steplint/closeRun', { view }).catch(() => null);
    });
  }

  dispose(): void {
    vscode.Disposable.from(...this.#panels.values()).dispose();
  }

  async #connect(): Promise<void> {
    const client = await this.#server.start();
    client.onNotification(RUN_NOTIFICATION, (event: RunEvent) => this.#listeners.get(event.view)?.(event));
    client.onRequest(CONFIRM_CALLS_REQUEST, confirmCalls);
  }

  async #goTo(message: PlaceMessage, uriOf: (file: string) => vscode.Uri): Promise<void> {
    if (message.type === 'open') {
      const { trace, step, takeFocus } = message;
      const location = { ...trace, uri: uriOf(trace.file).toString(), step };
      return openTrace(this.#server, location, { preserveFocus: !takeFocus });
    }
    const uri = uriOf(message.file);
    if (message.type === 'pickFields')
      return vscode.commands.executeCommand('steplint.pickFields', uri.toString());
    const line = message.line ?? 0;
    const options = { viewColumn: vscode.ViewColumn.Beside, selection: new vscode.Range(line, 0, line, 0) };
    // Unlike an extension, the editor itself can open a file of any size, or say why not.
    await vscode.commands.executeCommand('vscode.open', uri, options);
  }
}

function isPlace(message: { readonly type: string }): message is PlaceMessage {
  return ['open', 'showSource', 'pickFields'].includes(message.type);
}

async function confirmCalls(planned: PlannedCalls): Promise<boolean> {
  const remark = `The samples are sent to ${planned.model}.`;
  return (await askBeforeCalls(planned, ['Ask the Judge'], remark)) !== undefined;
}
