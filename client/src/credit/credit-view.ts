import * as vscode from 'vscode';
import type { FromCreditPage, ToCreditPage } from '../../../server/src/protocol/credit-page';
import { counted } from '../../../server/src/protocol/figures';
import { openPage, type Page } from '../editor/page';
import { failureText, showFailure } from '../notices';
import { activeSource, nameOf, recordSource } from '../records/address';
import { openTrace } from '../records/open-trace';
import { askForTarget, tellExported } from '../runs/exports';
import type { Server } from '../server';

export function registerCreditView(server: Server, extensionUri: vscode.Uri): vscode.Disposable {
  let view: CreditView | undefined;
  return vscode.commands.registerCommand('steplint.showCredit', (given?: vscode.Uri) => {
    const source = given?.scheme === 'file' ? given : activeSource();
    if (!source) void showFailure('steplint', 'Open a file with several samples of each problem first.');
    else if (source.scheme !== 'file' || recordSource(source.toString()).isUnsaved) {
      void showFailure('steplint', 'Save the file first.');
    } else {
      view?.close();
      view = new CreditView(server, extensionUri, source);
    }
  });
}

/** The page that draws one file's trees. */
class CreditView {
  readonly #server: Server;
  readonly #uri: string;
  readonly #page: Page<ToCreditPage>;
  #shown: number | null = null;

  constructor(server: Server, extensionUri: vscode.Uri, source: vscode.Uri) {
    this.#server = server;
    this.#uri = source.toString();
    this.#page = openPage<ToCreditPage, FromCreditPage>(extensionUri, {
      name: 'credit',
      title: `Credit: ${nameOf(source)}`,
      options: { retainContextWhenHidden: true },
      receive: (message) => this.#receive(message),
    });
    // When the window closes, the server may have gone first.
    this.#page.panel.onDidDispose(() => void server.request('steplint/forgetCredit', {}).catch(() => null));
  }

  close(): void {
    this.#page.panel.dispose();
  }

  #receive(message: FromCreditPage): Promise<void> {
    switch (message.type) {
      case 'ready':
      case 'refresh':
        return this.#read().catch((error: unknown) =>
          this.#page.post({ type: 'failure', message: failureText(error) }),
        );
      case 'show':
        return this.#show(message.group);
      case 'open':
        return openTrace(this.#server, { ...message.run, uri: this.#uri, step: message.step });
      case 'exportPairs':
        return this.#exportPairs();
    }
  }

  async #read(): Promise<void> {
    const index = await this.#server.request('steplint/credit', { uri: this.#uri });
    const shown =
      (index.groups.find((group) => group.index === this.#shown) ?? index.groups[0])?.index ?? null;
    this.#page.post({ type: 'index', index, shown });
    if (shown !== null) await this.#show(shown);
  }

  async #show(group: number): Promise<void> {
    this.#shown = group;
    const tree = await this.#server.request('steplint/creditTree', { uri: this.#uri, group });
    if (this.#shown === group) this.#page.post({ type: 'tree', group, tree });
  }

  async #exportPairs(): Promise<void> {
    const uri = this.#uri;
    const exportTo = (target: string | null): Promise<number> =>
      this.#server.request('steplint/exportPairs', { uri, target });
    if ((await exportTo(null)) === 0)
      throw new Error('No two sibling steps differ in value, so there are no pairs.');
    const run = { uri: vscode.Uri.parse(uri), isFolder: false };
    const target = await askForTarget(run, 'Export Preference Pairs', 'pairs', '.jsonl');
    if (!target) return;
    await tellExported(`Exported ${counted(await exportTo(target.toString()), 'preference pair')}.`, target);
  }
}
