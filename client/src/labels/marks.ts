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
import { editorsOf, isDataDocument, toRange } from '../documents';
import { failureText, showFailure } from '../notices';
import type { Server } from '../server';
import { watch } from '../watch';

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
    const refresh = (): void => void this.refresh();
    this.#listeners = vscode.Disposable.from(
      watch(`**/*${LABELS_SUFFIX}`, refresh),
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
    const editors = uri === undefined ? vscode.window.visibleTextEditors : editorsOf(uri);
    const documents = [...new Set(editors.map(({ document }) => document))];
    const checked = documents.filter((each) => this.#server.overviewOf(each) && !isDataDocument(each));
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
    for (const editor of editorsOf(document.uri.toString())) editor.setDecorations(this.#style, decorations);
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
