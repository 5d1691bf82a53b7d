import * as vscode from 'vscode';
import type { RecordAddress, RecordContent } from '../../../server/src/protocol/records';
import { applyEdits, findOpenDocument } from '../documents';
import { failureText } from '../notices';
import type { Server } from '../server';
import { addressOf, recordSource } from './address';
import type { Revisions } from './revisions';

/** Shows each trace of a data file as a file of its own, so that the whole editor works on it. */
export class RecordFileSystem implements vscode.FileSystemProvider, vscode.Disposable {
  readonly #server: Server;
  readonly #revisions: Revisions;
  readonly #changes = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  /** The editor reads a file again only if its time has moved on. */
  readonly #times = new Map<string, number>();

  readonly onDidChangeFile = this.#changes.event;

  constructor(server: Server, revisions: Revisions) {
    this.#server = server;
    this.#revisions = revisions;
  }

  /** Reloads a source's open records. Edited ones keep their text, and are checked when they are saved. */
  refresh(source: string): void {
    for (const { uri, isDirty } of vscode.workspace.textDocuments) {
      if (isDirty || addressOf(uri)?.source !== source) continue;
      this.#times.set(uri.toString(), Date.now());
      this.#changes.fire([{ type: vscode.FileChangeType.Changed, uri }]);
    }
  }

  async stat(uri: vscode.Uri): Promise<vscode.FileStat> {
    const { text, readOnly } = await this.#read(uri);
    return {
      type: vscode.FileType.File,
      ctime: 0,
      mtime: this.#times.get(uri.toString()) ?? 0,
      size: Buffer.byteLength(text),
      permissions: readOnly === null ? undefined : vscode.FilePermission.Readonly,
    };
  }

  async readFile(uri: vscode.Uri): Promise<Uint8Array> {
    const content = await this.#read(uri);
    this.#revisions.noteRead(uri, content);
    return Buffer.from(content.text);
  }

  async writeFile(uri: vscode.Uri, bytes: Uint8Array): Promise<void> {
    const place = requireAddress(uri);
    const { edits, revision } = await this.#server
      .request('steplint/saveRecord', {
        source: recordSource(place.source),
        place,
        revision: this.#revisions.of(uri),
        text: new TextDecoder().decode(bytes),
      })
      .catch(refuse);
    const source = findOpenDocument(place.source);
    if (edits.length > 0 && !(source && (await applyEdits(source.uri, edits)))) {
      refuse(new Error('The data file changed while the record was being saved. Save again.'));
    }
    this.#revisions.set(uri, revision);
  }

  watch(): vscode.Disposable {
    return vscode.Disposable.from();
  }

  readDirectory(): [] {
    return [];
  }

  createDirectory(): void {
    // The folder in a record's path is only a label. The editor asks for it before saving a record that is gone.
  }

  delete(): never {
    throw vscode.FileSystemError.NoPermissions('Delete a record in its data file.');
  }

  rename(): never {
    throw vscode.FileSystemError.NoPermissions("Change a record's id in its data file.");
  }

  dispose(): void {
    this.#changes.dispose();
  }

  #read(uri: vscode.Uri): Promise<RecordContent> {
    const place = requireAddress(uri);
    return this.#server
      .request('steplint/readRecord', { source: recordSource(place.source), place })
      .catch(refuse);
  }
}

function requireAddress(uri: vscode.Uri): RecordAddress {
  const address = addressOf(uri);
  if (!address) throw vscode.FileSystemError.FileNotFound(uri);
  return address;
}

function refuse(error: unknown): never {
  throw new Error(failureText(error));
}
