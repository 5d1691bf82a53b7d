import * as vscode from 'vscode';
import type { FromPanel, ShownTrace, ToPanel } from '../../../server/src/protocol/panel';
import { nearestIndex, stepIndexAt } from '../../../server/src/protocol/positions';
import { fixText } from '../../../server/src/protocol/remarks';
import type { Position } from '../../../server/src/protocol/report';
import { findOpenDocument, isReadOnly, reveal, toRange } from '../documents';
import type { Server } from '../server';
import { applyFix } from './fixes';
import { webviewPage } from './webview-page';

export function registerCritiquePanel(server: Server, extensionUri: vscode.Uri): vscode.Disposable {
  let panel: CritiquePanel | undefined;
  const show = async (uri?: unknown, position?: Position): Promise<void> => {
    const editor = vscode.window.activeTextEditor;
    // A lens names its trace. A menu passes a Uri, which is the active editor's.
    const document = typeof uri === 'string' ? findOpenDocument(uri) : editor?.document;
    const at = position ?? editor?.selection.active;
    if (!document || !at) return;
    if (!server.overviewOf(document)) await vscode.commands.executeCommand('steplint.checkFile');
    panel ??= new CritiquePanel(server, extensionUri, () => (panel = undefined));
    await panel.show(document, at);
  };
  return vscode.Disposable.from(vscode.commands.registerCommand('steplint.showCritique', show), {
    dispose: () => panel?.dispose(),
  });
}

/** The panel beside the editor. It follows the cursor from step to step and from trace to trace. */
class CritiquePanel implements vscode.Disposable {
  readonly #server: Server;
  readonly #panel: vscode.WebviewPanel;
  readonly #highlight = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor('editor.rangeHighlightBackground'),
  });
  #cursor: { readonly document: vscode.TextDocument; readonly position: Position } | undefined;
  #shown: (ShownTrace & { readonly uri: string }) | null = null;

  constructor(server: Server, extensionUri: vscode.Uri, onClose: () => void) {
    this.#server = server;
    const folder = vscode.Uri.joinPath(extensionUri, 'dist/webview');
    this.#panel = vscode.window.createWebviewPanel(
      'steplint.critique',
      'Critique',
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
      { enableScripts: true, enableFindWidget: true, localResourceRoots: [folder] },
    );
    const { webview } = this.#panel;
    webview.html = webviewPage(webview, folder, 'critique');
    const listeners = vscode.Disposable.from(
      this.#highlight,
      webview.onDidReceiveMessage((message: FromPanel) => this.#receive(message)),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => this.#follow(textEditor)),
      vscode.window.onDidChangeActiveTextEditor((editor) => this.#follow(editor)),
      server.onOverview(async ({ uri }) => {
        if (uri === this.#cursor?.document.uri.toString()) await this.#load();
        else await this.#follow(vscode.window.activeTextEditor);
      }),
    );
    this.#panel.onDidDispose(() => {
      listeners.dispose();
      this.#cursor = undefined;
      onClose();
    });
  }

  async show(document: vscode.TextDocument, position: Position): Promise<void> {
    this.#panel.reveal(undefined, true);
    this.#cursor = { document, position };
    await this.#load();
  }

  dispose(): void {
    this.#panel.dispose();
  }

  async #follow(editor: vscode.TextEditor | undefined): Promise<void> {
    const overview = editor && this.#server.overviewOf(editor.document);
    if (!editor || !overview?.traces.length) return;
    const position = editor.selection.active;
    this.#cursor = { document: editor.document, position };
    // While the user types, the next overview brings the news.
    if (overview.version !== editor.document.version) return;
    const shown = this.#shown;
    const isShown =
      shown?.uri === overview.uri &&
      nearestIndex(overview.traces, shown.trace.range.start) === nearestIndex(overview.traces, position);
    // While the user moves through the panel, an echo of an earlier move would pull the selection back.
    if (isShown) this.#markSelection(!this.#panel.active);
    else await this.#load();
  }

  async #load(): Promise<void> {
    if (!this.#cursor) return;
    const { document, position } = this.#cursor;
    const uri = document.uri.toString();
    const isEditable = !(await isReadOnly(document));
    const shown = await this.#server.request('steplint/trace', {
      uri,
      position: { line: position.line, character: position.character },
    });
    if (!this.#isFollowing(document) || (shown?.version ?? document.version) !== document.version) return;
    this.#shown = shown && { ...shown, uri, isEditable };
    this.#post({ type: 'show', shown: this.#shown });
    this.#markSelection();
  }

  #isFollowing(document: vscode.TextDocument): boolean {
    return this.#cursor?.document === document;
  }

  #markSelection(inPanel = true): void {
    const steps = this.#shown?.trace.steps ?? [];
    const index = this.#cursor ? stepIndexAt(steps, this.#cursor.position) : -1;
    if (inPanel) this.#post({ type: 'select', step: index < 0 ? null : index });
    const step = steps[index];
    for (const editor of vscode.window.visibleTextEditors) {
      editor.setDecorations(
        this.#highlight,
        step && this.#isFollowing(editor.document) ? [toRange(step.range)] : [],
      );
    }
  }

  async #receive(message: FromPanel): Promise<void> {
    if (message.type === 'ready') return this.#load();
    const shown = this.#shown;
    if (!shown) return;
    const { uri, trace } = shown;
    if (message.type === 'select') {
      const step = trace.steps[message.step];
      if (!step) return;
      const range = toRange(step.range);
      const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(uri));
      const selection = range.with({ end: range.start });
      const editor = await reveal(document, { preserveFocus: !message.takeFocus, selection });
      editor.revealRange(range, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
      return;
    }
    const finding = trace.findings[message.finding];
    if (!finding?.fix) return;
    const fix = { uri, version: message.version, description: fixText(finding) ?? '', edits: finding.fix };
    await (message.preview ? vscode.commands.executeCommand('steplint.previewFix', fix) : applyFix(fix));
  }

  #post(message: ToPanel): void {
    void this.#panel.webview.postMessage(message);
  }
}
