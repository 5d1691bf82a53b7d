import * as vscode from 'vscode';
import { type Mark, type MarkKind, markText } from '../../../server/src/protocol/marks';
import { editorsOf, toRange } from '../documents';
import type { Server } from '../server';
import { type Background, gutterIcon } from './gutter-icon';

const RULER_COLOURS: Partial<Record<MarkKind, string>> = {
  error: 'steplint.error',
  warning: 'steplint.warning',
  suspect: 'steplint.warning',
  inherited: 'steplint.neutral',
};

type Style = vscode.TextEditorDecorationType;

/** Draws each mark in the gutter, and those that need a look in the overview ruler too. */
export function registerGutter(server: Server): vscode.Disposable {
  // One for each shape and number in use, so a few hundred at most.
  const styles = new Map<string, Style>();
  const drawn = new WeakMap<vscode.TextEditor, readonly Style[]>();

  const draw = (editor: vscode.TextEditor): void => {
    const overview = server.overviewOf(editor.document);
    // The editor moves the marks that it has along with the text, which old ranges would undo.
    if (overview && overview.version !== editor.document.version) return;
    const places = new Map<Style, vscode.Range[]>();
    for (const mark of overview?.traces.flatMap((trace) => trace.gutter) ?? []) {
      const key = `${mark.kind} ${markText(mark)} ${mark.isStandIn ?? false}`;
      const style = styles.get(key) ?? createStyle(mark);
      styles.set(key, style);
      const ranges = places.get(style) ?? [];
      // An icon repeats on every wrapped line of its range, so the range is empty.
      ranges.push(toRange({ start: mark.range.start, end: mark.range.start }));
      places.set(style, ranges);
    }
    for (const style of drawn.get(editor) ?? []) if (!places.has(style)) editor.setDecorations(style, []);
    for (const [style, ranges] of places) editor.setDecorations(style, ranges);
    drawn.set(editor, [...places.keys()]);
  };

  return vscode.Disposable.from(
    server.onOverview(({ uri }) => editorsOf(uri).forEach(draw)),
    vscode.window.onDidChangeVisibleTextEditors((editors) => editors.forEach(draw)),
    // Changing a document's language closes and reopens it under the same editor.
    vscode.workspace.onDidOpenTextDocument(({ uri }) => editorsOf(uri.toString()).forEach(draw)),
    { dispose: () => styles.forEach((style) => style.dispose()) },
  );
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
