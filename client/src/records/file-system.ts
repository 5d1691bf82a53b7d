import * as vscode from 'vscode';
import {
  GONE,
  RECORD_SCHEME,
  type RecordAddress,
  type RecordContent,
} from '../../../server/src/protocol/records';
import { applyEdits, findOpenDocument, tabUris } from '../documents';
import { Job } from '../job';
import { failureText } from '../notices';
import type { Server } from '../server';
import { watchFiles } from '../watch';
import { sourceOf } from './address';
import type { RecordTabs } from './tabs';

interface OpenRecord {
  /** Only while a tab shows it. The editor keeps a document for minutes after its tab has closed. */
  watcher?: vscode.Disposable;
  readonly search: Job;
  /** The digest of the record that `search` was last started for. */
  searchedFor?: string;
  /** The editor reads a file again only if its time has moved on. */
  time: number;
  timer?: NodeJS.Timeout;
  reading?: Promise<RecordContent | null>;
  /** What was last read, unless the data file has changed since. */
  latest?: RecordContent | null;
  /** What was last read under its edited text, as for a comparison. Reverting to it makes it the start. */
  unadopted?: RecordContent;
}

/** A data file that is typed in changes with every key. */
const TYPING_PAUSE_MS = 300;

/** Shows each trace of a data file as a file of its own, so that the whole editor works on it. */
export class RecordFileSystem implements vscode.FileSystemProvider, vscode.Disposable {
  readonly #server: Server;
  readonly #tabs: RecordTabs;
  readonly #changes = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  readonly #refreshes = new vscode.EventEmitter<void>();
  readonly #open = new Map<string, OpenRecord>();
  readonly #listeners: vscode.Disposable;

  readonly onDidChangeFile = this.#changes.event;
  /** Open records may have moved, changed or gone. */
  readonly onRefresh = this.#refreshes.event;

  constructor(server: Server, tabs: RecordTabs) {
    this.#server = server;
    this.#tabs = tabs;
    this.#listeners = vscode.Disposable.from(
      vscode.window.tabGroups.onDidChangeTabs(() => this.#followTabs()),
      vscode.workspace.onDidChangeTextDocument(({ document }) => this.#onEdit(document)),
      vscode.workspace.onDidCloseTextDocument(({ uri, isClosed }) => {
        this.#refreshRecordsOf(uri);
        if (!isClosed || uri.scheme !== RECORD_SCHEME) return;
        leave(this.#open.get(uri.toString()));
        this.#open.delete(uri.toString());
        tabs.forget(uri);
      }),
    );
  }

  /** Reloads a record after a delay. An edited one keeps its text, and is checked when it is saved. */
  refresh(uri: vscode.Uri, delayMs = 0): void {
    const record = this.#open.get(uri.toString());
    if (!record?.watcher) return;
    clearTimeout(record.timer);
    record.timer = setTimeout(() => {
      record.reading = record.latest = undefined;
      this.#refreshes.fire();
      if (findOpenDocument(uri.toString())?.isDirty) return;
      record.time = Date.now();
      this.#changes.fire([{ type: vscode.FileChangeType.Changed, uri }]);
    }, delayMs);
  }

  /** Null if its trace is gone. It asks the server only after a change, since that may search the whole file. */
  async latest(uri: vscode.Uri): Promise<RecordContent | null> {
    const { latest } = this.#recordAt(uri);
    return latest === undefined ? this.#read(uri) : latest;
  }

  async stat(uri: vscode.Uri): Promise<vscode.FileStat> {
    const { text, readOnly } = await this.#require(uri);
    return {
      type: vscode.FileType.File,
      ctime: 0,
      mtime: this.#recordAt(uri).time,
      size: Buffer.byteLength(text),
      permissions: readOnly === null ? undefined : vscode.FilePermission.Readonly,
    };
  }

  async readFile(uri: vscode.Uri): Promise<Uint8Array> {
    const content = await this.#require(uri);
    const isEdited = findOpenDocument(uri.toString())?.isDirty;
    this.#recordAt(uri).unadopted = isEdited ? content : undefined;
    if (!isEdited) this.#tabs.setRevision(uri, content.revision);
    return Buffer.from(content.text);
  }

  async writeFile(uri: vscode.Uri, bytes: Uint8Array): Promise<void> {
    const address = this.#addressOf(uri);
    const edited = { revision: this.#tabs.revisionOf(uri), text: new TextDecoder().decode(bytes) };
    const { edits, anchor, revision } = await this.#server
      .request('steplint/saveRecord', { ...address, ...edited })
      .catch(refuse);
    const source = findOpenDocument(address.source.uri);
    if (edits.length > 0 && !(source && (await applyEdits(source.uri, edits)))) {
      refuse(new Error('The data file changed while the record was being saved. Save again.'));
    }
    this.#tabs.follow(uri, anchor);
    this.#tabs.setRevision(uri, revision);
    this.#recordAt(uri).unadopted = undefined;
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
    this.#listeners.dispose();
    this.#open.forEach(leave);
  }

  #followTabs(): void {
    const shown = tabUris().filter(sourceOf);
    for (const [key, record] of this.#open)
      if (record.watcher && !shown.map(String).includes(key)) leave(record);
    for (const uri of shown) {
      const record = this.#recordAt(uri);
      if (!record.watcher) {
        const source = vscode.Uri.parse(this.#addressOf(uri).source.uri);
        record.watcher = watchFiles([source], () => this.refresh(uri));
        if (record.latest === undefined) this.refresh(uri);
      }
      if (record.latest) void this.#distinguish(uri);
    }
  }

  #onEdit(document: vscode.TextDocument): void {
    const read = this.#open.get(document.uri.toString())?.unadopted;
    if (read && !document.isDirty && document.getText() === read.text)
      this.#tabs.setRevision(document.uri, read.revision);
    this.#refreshRecordsOf(document.uri);
  }

  #refreshRecordsOf(source: vscode.Uri): void {
    for (const uri of tabUris()) if (sourceOf(uri) === source.toString()) this.refresh(uri, TYPING_PAUSE_MS);
  }

  /** Those who ask at once share one reading. One that a change has overtaken is not kept. */
  async #read(uri: vscode.Uri): Promise<RecordContent | null> {
    const record = this.#recordAt(uri);
    const reading = (record.reading ??= this.#ask(uri));
    try {
      const content = await reading;
      if (record.reading === reading) record.latest = content;
      return content;
    } finally {
      if (record.reading === reading) record.reading = undefined;
      this.#followTabs();
    }
  }

  async #ask(uri: vscode.Uri): Promise<RecordContent | null> {
    const address = this.#addressOf(uri);
    const content = await this.#server.request('steplint/readRecord', address);
    // A save has moved the anchor on meanwhile.
    if (this.#addressOf(uri).anchor.recordDigest !== address.anchor.recordDigest) return this.#ask(uri);
    if (content) this.#tabs.follow(uri, content.anchor);
    return content;
  }

  /** It takes a pass over the file, which nobody should wait for. Until it is done, content alone finds the trace. */
  async #distinguish(uri: vscode.Uri): Promise<void> {
    const [record, address] = [this.#recordAt(uri), this.#addressOf(uri)];
    if (address.anchor.copy || record.searchedFor === address.anchor.recordDigest) return;
    record.searchedFor = address.anchor.recordDigest;
    const distinction = await record.search
      .run((watcher) => this.#server.request('steplint/distinguish', address, watcher))
      .catch(() => null);
    const isCurrent = this.#addressOf(uri).anchor.recordDigest === address.anchor.recordDigest;
    if (distinction && isCurrent) this.#tabs.follow(uri, distinction);
  }

  async #require(uri: vscode.Uri): Promise<RecordContent> {
    return (await this.#read(uri).catch(refuse)) ?? refuse(GONE);
  }

  #recordAt(uri: vscode.Uri): OpenRecord {
    const record = this.#open.get(uri.toString()) ?? { time: 0, search: new Job() };
    this.#open.set(uri.toString(), record);
    return record;
  }

  #addressOf(uri: vscode.Uri): RecordAddress {
    const address = this.#tabs.addressOf(uri);
    if (!address) throw vscode.FileSystemError.FileNotFound(uri);
    return address;
  }
}

/** Ends all that is done for a record's tab. */
function leave(record: OpenRecord | undefined): void {
  if (!record) return;
  record.watcher?.dispose();
  record.search.cancel();
  clearTimeout(record.timer);
  record.watcher = record.searchedFor = record.latest = undefined;
}

function refuse(error: unknown): never {
  throw new Error(failureText(error));
}
