import * as vscode from 'vscode';
import type { LabelMarks } from '../../../server/src/protocol/labelling';
import {
  LABEL_NAMES,
  LABELS_SUFFIX,
  type SavedLabel,
  type StepLabel,
} from '../../../server/src/protocol/labels';
import { stepIndexAt } from '../../../server/src/protocol/positions';
import type { Range } from '../../../server/src/protocol/report';
import { isDataDocument, toRange } from '../documents';
import { failureText, showFailure } from '../notices';
import type { Server } from '../server';

const COLOURS: Readonly<Record<StepLabel, string>> = {
  correct: 'steplint.sound',
  neutral: 'steplint.neutral',
  incorrect: 'steplint.error',
};

/** Writes each labelled step's label after it, and follows changes by other windows and by the command line. */
export class Marks implements vscode.Disposable {
  readonly #server: Server;
  readonly #style = vscode.window.createTextEditorDecorationType({
    after: { margin: '0 0 0 1em', border: '1px solid' },
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
  });
  readonly #latest = new WeakMap<vscode.TextDocument, LabelMarks>();
  readonly #asked = new WeakMap<vscode.TextDocument, object>();
  readonly #changes = new vscode.EventEmitter<void>();
  readonly #listeners: vscode.Disposable;
  #lastFailure: string | null = null;

  readonly onChange = this.#changes.event;

  constructor(server: Server) {
    this.#server = server;
    const sidecars = vscode.workspace.createFileSystemWatcher(`**/*${LABELS_SUFFIX}`);
    const refresh = (): void => void this.refresh();
    this.#listeners = vscode.Disposable.from(
      sidecars,
      sidecars.onDidCreate(refresh),
      sidecars.onDidChange(refresh),
      sidecars.onDidDelete(refresh),
      server.onOverview(({ uri }) => void this.refresh(uri)),
      vscode.window.onDidChangeVisibleTextEditors(refresh),
      // The watcher sees only the workspace's files.
      vscode.window.onDidChangeWindowState(({ focused }) => focused && this.refresh()),
    );
  }

  /** May be a few keystrokes old. */
  of(document: vscode.TextDocument): LabelMarks | undefined {
    return this.#latest.get(document);
  }

  stepAtCursor({ document, selection }: vscode.TextEditor): Range | undefined {
    const steps = this.of(document)?.steps ?? [];
    return steps[stepIndexAt(steps, selection.active)]?.range;
  }

  async refresh(uri?: string): Promise<void> {
    const documents = [...new Set(vscode.window.visibleTextEditors.map(({ document }) => document))].filter(
      (document) => (uri ?? document.uri.toString()) === document.uri.toString(),
    );
    const checked = documents.filter(
      (document) => this.#server.overviewOf(document) && !isDataDocument(document),
    );
    await Promise.all(checked.map((document) => this.#draw(document)));
  }

  dispose(): void {
    vscode.Disposable.from(this.#listeners, this.#style, this.#changes).dispose();
  }

  async #draw(document: vscode.TextDocument): Promise<void> {
    const turn = {};
    this.#asked.set(document, turn);
    const marks = await this.#server
      .request('steplint/labelMarks', { uri: document.uri.toString() })
      .catch((error: unknown) => this.#tellOnce(error));
    if (this.#asked.get(document) !== turn || (marks && marks.version !== document.version)) return;
    if (marks) this.#latest.set(document, marks);
    else this.#latest.delete(document);
    const decorations = (marks?.steps ?? []).flatMap(({ range: { end }, saved }) =>
      saved ? { range: toRange({ start: end, end }), renderOptions: { after: chip(saved) } } : [],
    );
    for (const editor of vscode.window.visibleTextEditors) {
      if (editor.document === document) editor.setDecorations(this.#style, decorations);
    }
    this.#changes.fire();
  }

  #tellOnce(error: unknown): null {
    if (failureText(error) !== this.#lastFailure) void showFailure('Labels cannot be shown', error);
    this.#lastFailure = failureText(error);
    return null;
  }
}

function chip({ label, by }: SavedLabel): vscode.ThemableDecorationAttachmentRenderOptions {
  const color = new vscode.ThemeColor(COLOURS[label]);
  const isOwn = by === 'person';
  // Rollouts show where a step leads, not whether it is true.
  const name = by === 'rollouts' && label === 'incorrect' ? 'leads nowhere' : LABEL_NAMES[label];
  const text = ` ${isOwn ? name : `${by}: ${name}`} `.replaceAll(' ', '\u00a0');
  return { contentText: text, color, borderColor: color, fontStyle: isOwn ? 'normal' : 'italic' };
}
