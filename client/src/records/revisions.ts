import * as vscode from 'vscode';
import { RECORD_SCHEME, type RecordContent } from '../../../server/src/protocol/records';
import { findOpenDocument } from '../documents';

const KEY_PREFIX = 'revision.v1 ';

/** Which revision of its record each document started from. It is stored, since unsaved edits outlive a window. */
export class Revisions implements vscode.Disposable {
  readonly #storage: vscode.Memento;
  /** What was last read under an edited document, as for a comparison. Reverting to it makes it the start. */
  readonly #unadopted = new Map<string, RecordContent>();
  readonly #listeners: vscode.Disposable;

  constructor(storage: vscode.Memento) {
    this.#storage = storage;
    this.#listeners = vscode.Disposable.from(
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        const read = this.#unadopted.get(document.uri.toString());
        if (read && !document.isDirty && document.getText() === read.text)
          this.set(document.uri, read.revision);
      }),
      vscode.workspace.onDidCloseTextDocument(({ uri, isClosed }) => {
        if (isClosed && uri.scheme === RECORD_SCHEME) this.set(uri, undefined);
      }),
    );
  }

  of(uri: vscode.Uri): string | null {
    return this.#storage.get<string>(KEY_PREFIX + uri.toString()) ?? null;
  }

  set(uri: vscode.Uri, revision: string | undefined): void {
    this.#unadopted.delete(uri.toString());
    void this.#storage.update(KEY_PREFIX + uri.toString(), revision);
  }

  noteRead(uri: vscode.Uri, content: RecordContent): void {
    if (findOpenDocument(uri.toString())?.isDirty) this.#unadopted.set(uri.toString(), content);
    else this.set(uri, content.revision);
  }

  dispose(): void {
    this.#listeners.dispose();
  }
}
