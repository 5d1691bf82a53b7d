import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { counted } from '../../../server/src/protocol/figures';
import { nameOf, reveal } from '../documents';
import { withNotification } from '../job';
import { inform } from '../notices';
import { besideRun } from '../runs/beside-run';
import type { Server } from '../server';

const SUBJECTS = 'prompts.v1';
const MOST_REMEMBERED = 50;

/** What a prompt is to be tried on. */
export interface Subject {
  /** The URI of a file or folder. */
  readonly run: string;
  /** The one that the user came from. */
  readonly trace?: { readonly name: string; readonly digest: string };
}

export interface Draft extends Subject {
  readonly document: vscode.TextDocument;
}

/** The documents in which the user edits a run's system prompt. They are known by their path, saved or not. */
export class Drafts {
  readonly #server: Server;
  readonly #storage: vscode.Memento;
  readonly #changes = new vscode.EventEmitter<void>();

  readonly onChange = this.#changes.event;

  constructor(server: Server, storage: vscode.Memento) {
    this.#server = server;
    this.#storage = storage;
  }

  /** Undefined for any other document. */
  of(document: vscode.TextDocument): Draft | undefined {
    const subject = this.#subjects.get(keyOf(document.uri));
    return subject && { ...subject, document };
  }

  /** Makes any document the prompt of a run. */
  adopt(document: vscode.TextDocument, subject: Subject): Draft {
    const key = keyOf(document.uri);
    const others = [...this.#subjects].filter(([each]) => each !== key);
    void this.#storage.update(SUBJECTS, [[key, subject], ...others].slice(0, MOST_REMEMBERED));
    this.#changes.fire();
    return { ...subject, document };
  }

  /** Shows the prompt that the user has for a run, or else its own in a new document. Undefined if cancelled. */
  async open(subject: Subject): Promise<Draft | undefined> {
    const document = (await this.#existing(subject.run)) ?? (await this.#create(subject.run));
    if (!document) return undefined;
    const draft = this.adopt(document, subject);
    await reveal(document, { preview: false });
    return draft;
  }

  get #subjects(): Map<string, Subject> {
    return new Map(this.#storage.get<[string, Subject][]>(SUBJECTS, []));
  }

  async #existing(run: string): Promise<vscode.TextDocument | undefined> {
    const known = [...this.#subjects].flatMap(([key, subject]) => (subject.run === run ? key : []));
    for (const key of [...known, keyOf(fileFor(run))]) {
      const file = vscode.Uri.parse(key);
      if (existsSync(file.fsPath)) return vscode.workspace.openTextDocument(file);
      const unsaved = vscode.workspace.textDocuments.find(
        ({ uri, isUntitled }) => isUntitled && keyOf(uri) === key,
      );
      if (unsaved) return unsaved;
    }
    return undefined;
  }

  /** Nothing is written until the user saves it, and then it lies beside the run. */
  async #create(run: string): Promise<vscode.TextDocument | undefined> {
    const name = nameOf(vscode.Uri.parse(run));
    const own = await withNotification(`Reading the prompt of ${name}`, (watcher) =>
      this.#server.request('steplint/runPrompt', { run }, watcher),
    );
    if (!own) return undefined;
    const document = await vscode.workspace.openTextDocument(fileFor(run).with({ scheme: 'untitled' }));
    const filling = new vscode.WorkspaceEdit();
    filling.insert(document.uri, new vscode.Position(0, 0), own.prompt ?? '');
    await vscode.workspace.applyEdit(filling);
    if (own.prompt === null) void inform(`${name} records no system prompt. Write or paste the one to try.`);
    else if (own.variants > 1)
      void inform(`${name} has ${counted(own.variants, 'system prompt')}. This is the commonest.`);
    return document;
  }
}

/** A file's line ends are the platform's, and no part of the prompt. */
export function promptIn(document: vscode.TextDocument): string {
  return document.getText().replaceAll('\r\n', '\n');
}

function fileFor(run: string): vscode.Uri {
  return besideRun(vscode.Uri.parse(run), 'prompt', '.md');
}

/** Other schemes hold copies, such as the sides of a diff. */
function keyOf(uri: vscode.Uri): string {
  return (uri.scheme === 'untitled' ? uri.with({ scheme: 'file' }) : uri).toString();
}
