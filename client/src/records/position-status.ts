import * as vscode from 'vscode';
import type { Server } from '../server';
import { addressOf, nameOf, recordSource } from './address';

const PRIORITY = 102;
const RECOUNT_MS = 1000;

/** "Record 3 of 1,200" for the active record, counting on while its file is indexed or grows. */
export class PositionStatus implements vscode.Disposable {
  readonly #server: Server;
  readonly #item = vscode.window.createStatusBarItem('record', vscode.StatusBarAlignment.Right, PRIORITY);
  readonly #listener = vscode.window.onDidChangeActiveTextEditor(() => this.update());
  #recount: NodeJS.Timeout | undefined;

  constructor(server: Server) {
    this.#server = server;
    this.#item.name = 'steplint: record';
    this.#item.command = 'steplint.goToRecord';
    void this.update();
  }

  async update(): Promise<void> {
    const uri = vscode.window.activeTextEditor?.document.uri;
    const place = addressOf(uri);
    const source = place && recordSource(place.source);
    // A file that is gone has no count, and opening or saving the record says so.
    const counted =
      source && (await this.#server.request('steplint/countRecords', { source }).catch(() => null));
    if (uri !== vscode.window.activeTextEditor?.document.uri) return;
    clearTimeout(this.#recount);
    if (!place || !counted) {
      this.#item.hide();
      return;
    }
    const total = `${counted.count.toLocaleString('en')}${counted.isFinal ? '' : '+'}`;
    this.#item.text = `Record ${(place.record + 1).toLocaleString('en')} of ${total}`;
    this.#item.tooltip = `Go to another record of ${nameOf(vscode.Uri.parse(place.source))}`;
    this.#item.show();
    if (!counted.isFinal) this.#recount = setTimeout(() => void this.update(), RECOUNT_MS);
  }

  dispose(): void {
    clearTimeout(this.#recount);
    this.#listener.dispose();
    this.#item.dispose();
  }
}
