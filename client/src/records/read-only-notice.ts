import * as vscode from 'vscode';
import type { Server } from '../server';
import { addressOf, recordSource } from './address';

/** No event tells that a program has finished writing. */
const RECHECK_MS = 5000;

/** Says above a read-only record why it is, and has it opened up again once that has passed. */
export class ReadOnlyNotice implements vscode.CodeLensProvider, vscode.Disposable {
  readonly #server: Server;
  readonly #reload: (source: string) => void;
  readonly #changes = new vscode.EventEmitter<void>();
  readonly #rechecks = new Map<string, NodeJS.Timeout>();

  readonly onDidChangeCodeLenses = this.#changes.event;

  constructor(server: Server, reload: (source: string) => void) {
    this.#server = server;
    this.#reload = reload;
  }

  refresh(): void {
    this.#changes.fire();
  }

  async provideCodeLenses({ uri }: vscode.TextDocument): Promise<vscode.CodeLens[]> {
    const place = addressOf(uri);
    if (!place) return [];
    const { source } = place;
    // Opening or saving a record that is gone says so.
    const content = await this.#server
      .request('steplint/readRecord', { source: recordSource(source), place })
      .catch(() => null);
    if (!content?.readOnly) return [];
    clearTimeout(this.#rechecks.get(source));
    if (content.mayPass)
      this.#rechecks.set(
        source,
        setTimeout(() => this.#reload(source), RECHECK_MS),
      );
    const title = `$(lock) Read-only: ${content.readOnly}`;
    return [new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), { title, command: '' })];
  }

  dispose(): void {
    for (const timer of this.#rechecks.values()) clearTimeout(timer);
    this.#changes.dispose();
  }
}
