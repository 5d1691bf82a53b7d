import * as vscode from 'vscode';
import { type Mark, type MarkKind, markText } from '../../../server/src/protocol/marks';
import { toRange } from '../documents';
import type { Server } from '../server';
import { type Background, gutterIcon } from './gutter-icon';

const RULER_COLOURS: Partial<Record<MarkKind, string>> = {
  error: 'steplint.error',
  warning: 'steplint.warning',
  inherited: 'steplint.neutral',
};

type Style = vscode.TextEditorDecorationType;

/** Draws each mark in the gutter, and those that need a look in the overview ruler too. */
export class Gutter implements vscode.Disposable {
  /** One for each shape and number in use, so a few hundred at most. */
  readonly #styles = new Map<string, Style>();
  readonly #drawn = new WeakMap<vscode.TextEditor, readonly Style[]>();
  readonly #server: Server;
  readonly #listeners: vscode.Disposable;

  constructor(server: Server) {
    this.#server = server;
    const redraw = (uri?: string): void => {
      for (const editor of vscode.window.visibleTextEditors) {
        if (uri === undefined || editor.document.uri.toString() === uri) this.#draw(editor);
      }
    };
    this.#listeners = vscode.Disposable.from(
      server.onOverview(({ uri }) => redraw(uri)),
      vscode.window.onDidChangeVisibleTextEditors(() => redraw()),
      // Changing a document's language closes and reopens it under the same editor.
      vscode.workspace.onDidOpenTextDocument(({ uri }) => redraw(uri.toString())),
    );
  }

  dispose(): void {
    this.#listeners.dispose();
    for (const style of this.#styles.values()) style.dispose();
  }

  #draw(editor: vscode.TextEditor): void {
    const overview = this.#server.overviewOf(editor.document);
    // The editor moves the marks that it has along with the text, which old ranges would undo.
    if (overview && overview.version !== editor.document.version) return;
    const places = new Map<Style, vscode.Range[]>();
    for (const mark of overview?.traces.flatMap((trace) => trace.gutter) ?? []) {
      const style = this.#styleOf(mark);
      const ranges = places.get(style) ?? [];
      // An icon repeats on every wrapped line of its range, so the range is empty.
      ranges.push(toRange({ start: mark.range.start, end: mark.range.start }));
      places.set(style, ranges);
    }
    for (const style of this.#drawn.get(editor) ?? [])
      if (!places.has(style)) editor.setDecorations(style, []);
    for (const [style, ranges] of places) editor.setDecorations(style, ranges);
    this.#drawn.set(editor, [...places.keys()]);
  }

  #styleOf(mark: Mark): Style {
    const key = `${mark.kind} ${markText(mark)} ${mark.isStandIn ?? false}`;
    const style = this.#styles.get(key) ?? createStyle(mark);
    this.#styles.set(key, style);
    return style;
  }
}

function createStyle(mark: Mark): Style {
  const icon = (background: Background): vscode.ThemableDecorationRenderOptions => ({
    gutterIconPath: vscode.Uri.parse(
      `data:image/svg+xml;base64,${Buffer.from(gutterIcon(mark, background)).toString('base64')}`,
    ),
    gutterIconSize: 'contain',
  });
  const rulerColour = RULER_COLOURS[mark.kind];
  return vscode.window.createTextEditorDecorationType({
    light: icon('light'),
    dark: icon('dark'),
    overviewRulerColor: rulerColour && new vscode.ThemeColor(rulerColour),
    overviewRulerLane: vscode.OverviewRulerLane.Left,
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
  });
}
