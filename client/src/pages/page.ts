import path from 'node:path';
import * as vscode from 'vscode';
import type { CommonAction, PageView, Work } from '../../../server/src/protocol/pages';
import { nameOf } from '../documents';
import { Job, type Task } from '../job';
import { failureText, showFailure } from '../notices';
import type { RecordTabs } from '../records/tabs';
import type { Server } from '../server';
import { concerns, watchFiles } from '../watch';

/** A page of some kind in a tab. What the user has chosen in it, the page saves by itself. */
export interface PageKind<View extends PageView, Action> {
  /** Its folder in `client/src/webview/`. The panel's type is "steplint." and this. */
  readonly name: string;
  /** What the tab says before the title. */
  readonly prefix: string;
  /** The default is the name of its file. */
  readonly title?: (files: readonly vscode.Uri[]) => string;
  /** Where it opens. It takes the focus unless it opens beside the editor. */
  readonly column?: vscode.ViewColumn;
  /** A page of tables draws only some rows, so the editor cannot search it. */
  readonly isSearchable?: boolean;
  readonly control: (page: Page<View>, server: Server) => Controller<Action>;
}

/** What is particular to a kind of page. A rejection is shown to the user. */
export interface Controller<Action> {
  /** Fills the page, once it can listen and whenever the user reloads it. */
  load?(isEmpty: boolean): unknown;
  /** Without this, a change only marks the page as stale, so that its figures do not shift under the reader. */
  readonly follow?: () => unknown;
  cancel?(): void;
  receive(action: Action): unknown;
  dispose?(): unknown;
  /** Further files that it rests on. */
  readonly watched?: readonly vscode.Uri[];
  readonly ignoresSettings?: boolean;
}

export interface Services {
  readonly server: Server;
  readonly records: RecordTabs;
}

/** The extension's side of an open page: its files, its work and its links. */
export class Page<View extends PageView> {
  readonly panel: vscode.WebviewPanel;
  #files: readonly vscode.Uri[];
  readonly #kind: PageKind<View, never>;
  readonly #records: RecordTabs;
  readonly #controller: Controller<never>;
  readonly #job = new Job();
  #isOpen = true;
  #work: Work | null = null;
  #isBehind = false;

  constructor(
    kind: PageKind<View, never>,
    panel: vscode.WebviewPanel,
    files: readonly vscode.Uri[],
    { server, records }: Services,
  ) {
    this.#kind = kind;
    this.panel = panel;
    this.#files = files;
    this.#records = records;
    const controller = (this.#controller = kind.control(this, server));
    this.reorder(files);
    const onEdit = ({ uri }: vscode.TextDocument): void => {
      if (this.#holds(uri)) this.#post({ isUnsaved: this.#isUnsaved() });
    };
    const listeners = vscode.Disposable.from(
      watchFiles([...files, ...(controller.watched ?? [])], (isSetting) => this.#onChange(isSetting)),
      vscode.workspace.onDidChangeTextDocument(({ document }) => onEdit(document)),
      vscode.workspace.onDidCloseTextDocument(onEdit),
    );
    panel.webview.onDidReceiveMessage((action: CommonAction) =>
      this.#receive(action).catch((error: unknown) => this.#isOpen && void showFailure(panel.title, error)),
    );
    panel.onDidDispose(() => {
      this.#isOpen = false;
      this.#job.cancel();
      listeners.dispose();
      // When the window closes, the server may have gone first.
      Promise.resolve(controller.dispose?.()).catch(() => null);
    });
  }

  get files(): readonly vscode.Uri[] {
    return this.#files;
  }

  /** Of a page that has one. */
  get file(): vscode.Uri {
    const [file] = this.#files;
    if (!file) throw new Error('This page shows no file.');
    return file;
  }

  /** Puts the same files in another order. */
  reorder(files: readonly vscode.Uri[]): void {
    this.#files = files;
    const title = this.#kind.title?.(files) ?? files.map(nameOf).join();
    this.panel.title = this.#kind.prefix + title;
    this.#post({ files: files.map(String), title });
  }

  show(change: Partial<View>): void {
    this.#post(change);
  }

  /** Replaces the work under way, and shows how it goes and what it gives. */
  async work(first: string, task: Task<Partial<View>>): Promise<void> {
    // The page may have been closed while a question waited for its answer.
    if (!this.#isOpen) return;
    this.#isBehind = false;
    this.#post({ work: { state: 'working', text: first } });
    try {
      const result = await this.#job.run(task, ({ message: text }) => {
        if (text) this.#post({ work: { state: 'working', text } });
      });
      if (result) this.#post({ ...result, work: { state: 'done' } });
    } catch (error) {
      this.#post({ work: { state: 'failed', text: failureText(error) } });
    }
    if (!this.#job.isRunning) this.#catchUp();
  }

  /** A change of files waits for the end of the work, or a log that keeps growing would never be read. */
  #onChange(isSetting: boolean): void {
    if (isSetting && this.#controller.ignoresSettings) return;
    this.#isBehind = true;
    if (isSetting || !this.#job.isRunning) this.#catchUp();
  }

  #catchUp(): void {
    if (!this.#isBehind || !this.#isOpen) return;
    if (this.#controller.follow) this.#controller.follow();
    else if (this.#work?.state === 'done') this.#post({ work: { state: 'stale' } });
  }

  async #receive(action: CommonAction): Promise<unknown> {
    switch (action.type) {
      case 'ready':
        this.reorder(this.#files);
        this.#post({ isUnsaved: this.#isUnsaved() });
        return this.#controller.load?.(true);
      case 'reload':
        return this.#controller.load?.(false);
      case 'cancel':
        if (!this.#job.isRunning) return;
        this.#job.cancel();
        this.#post({ work: { state: 'cancelled' } });
        return this.#controller.cancel?.();
      case 'open':
        return this.#records.openTrace(this.#uriOf(action.trace.file), action);
      case 'pickFields':
        return vscode.commands.executeCommand('steplint.pickFields', this.#uriOf(action.file).toString());
      case 'showSource': {
        const selection = new vscode.Range(action.line ?? 0, 0, action.line ?? 0, 0);
        const options = { viewColumn: vscode.ViewColumn.Beside, selection };
        // Unlike an extension, the editor itself can open a file of any size, or say why not.
        return vscode.commands.executeCommand('vscode.open', this.#uriOf(action.file), options);
      }
      default:
        return this.#controller.receive(action);
    }
  }

  #uriOf(file: string): vscode.Uri {
    return vscode.Uri.file(path.resolve(this.file.fsPath, file));
  }

  #holds(uri: vscode.Uri): boolean {
    return this.#files.some((file) => concerns(file, uri, 'changed'));
  }

  #isUnsaved(): boolean {
    return vscode.workspace.textDocuments.some(
      ({ uri, isDirty, isClosed }) => isDirty && !isClosed && this.#holds(uri),
    );
  }

  #post(change: Partial<PageView>): void {
    this.#work = change.work ?? this.#work;
    if (this.#isOpen) void this.panel.webview.postMessage(change);
  }
}
