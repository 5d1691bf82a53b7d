import PQueue from 'p-queue';
import * as vscode from 'vscode';
import type { Place } from '../../../server/src/protocol/judging';
import type { FromPanel, ShownTrace, ToPanel } from '../../../server/src/protocol/panel';
import { nearestIndex, stepIndexAt } from '../../../server/src/protocol/positions';
import { fixText } from '../../../server/src/protocol/remarks';
import type { Position, Range } from '../../../server/src/protocol/report';
import { findOpenDocument, isReadOnly, reveal, toPosition, toRange } from '../documents';
import type { Jobs } from '../judge/jobs';
import { judgingAt, onJudgingChange } from '../judge/panel-feed';
import { sayBriefly } from '../notices';
import type { Server } from '../server';
import { applyFix } from './fixes';
import { openPage } from './page';

interface PanelHandle {
  dispose(): void;
  /** What the panel is on, if it is open. */
  readonly place: () => Place | undefined;
}

export function registerCritiquePanel(server: Server, jobs: Jobs, extensionUri: vscode.Uri): PanelHandle {
  let panel: CritiquePanel | undefined;
  const show = async (uri?: unknown, position?: Position): Promise<void> => {
    const editor = vscode.window.activeTextEditor;
    // A lens names its trace. A menu passes a Uri, which is the active editor's.
    const document = typeof uri === 'string' ? findOpenDocument(uri) : editor?.document;
    const at = position ?? editor?.selection.active;
    if (!document || !at) return;
    if (!server.overviewOf(document)) await vscode.commands.executeCommand('steplint.checkFile');
    panel ??= new CritiquePanel(server, jobs, extensionUri, () => (panel = undefined));
    await panel.show(document, at);
  };
  const command = vscode.commands.registerCommand('steplint.showCritique', show);
  return {
    place: () => panel?.place,
    dispose: () => {
      command.dispose();
      panel?.dispose();
    },
  };
}

/** The panel beside the editor. It follows the cursor from step to step and from trace to trace. */
class CritiquePanel implements vscode.Disposable {
  readonly #server: Server;
  readonly #jobs: Jobs;
  readonly #panel: vscode.WebviewPanel;
  readonly #post: (message: ToPanel) => void;
  readonly #highlight = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor('editor.rangeHighlightBackground'),
  });
  #cursor: { readonly document: vscode.TextDocument; readonly position: Position } | undefined;
  #shown: (ShownTrace & { readonly uri: string }) | null = null;
  /** One at a time, or an earlier move of the cursor could land after a later one. */
  readonly #moves = new PQueue({ concurrency: 1 });

  constructor(server: Server, jobs: Jobs, extensionUri: vscode.Uri, onClose: () => void) {
    this.#server = server;
    this.#jobs = jobs;
    const page = openPage<ToPanel, FromPanel>(extensionUri, {
      name: 'critique',
      title: 'Critique',
      column: vscode.ViewColumn.Beside,
      preserveFocus: true,
      receive: (message) => this.#receive(message),
    });
    this.#panel = page.panel;
    this.#post = page.post;
    const listeners = vscode.Disposable.from(
      this.#highlight,
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => this.#follow(textEditor)),
      vscode.window.onDidChangeActiveTextEditor((editor) => this.#follow(editor)),
      // A job's steps stay on show until the report that holds them has come.
      onJudgingChange(jobs, () => (jobs.running || !this.#shown ? this.#postJudging() : void this.#load())),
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

  get place(): Place | undefined {
    const cursor = this.#cursor;
    return cursor && { uri: cursor.document.uri.toString(), position: toPosition(cursor.position) };
  }

  async show(document: vscode.TextDocument, position: Position): Promise<void> {
    if (!this.#panel.visible) this.#panel.reveal(undefined, true);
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
    if (isShown) this.#markSelection();
    else await this.#load();
  }

  async #load(): Promise<void> {
    if (!this.#cursor) return;
    const { document, position } = this.#cursor;
    const uri = document.uri.toString();
    const isEditable = !(await isReadOnly(document));
    const shown = await this.#server.request('steplint/trace', { uri, position: toPosition(position) });
    if (!this.#isFollowing(document) || (shown?.version ?? document.version) !== document.version) return;
    const isNew = this.#shown?.uri !== uri || this.#shown.trace.id !== shown?.trace.id;
    this.#shown = shown && { ...shown, uri, isEditable };
    this.#post({ type: 'show', shown: this.#shown });
    this.#postJudging();
    this.#markSelection(isNew);
  }

  #postJudging(): void {
    const shown = this.#shown;
    const traces = (this.#cursor && this.#server.overviewOf(this.#cursor.document)?.traces) ?? [];
    const place = shown && { uri: shown.uri, version: shown.version, position: shown.trace.range.start };
    this.#post({ type: 'judging', judging: judgingAt(this.#jobs, place, traces) });
  }

  #isFollowing(document: vscode.TextDocument): boolean {
    return this.#cursor?.document === document;
  }

  #markSelection(isNew = false): void {
    const steps = this.#shown?.trace.steps ?? [];
    const index = this.#cursor ? stepIndexAt(steps, this.#cursor.position) : -1;
    // While the user moves through the panel, an echo of an earlier move would pull the selection back.
    const isEcho = this.#panel.active || this.#moves.pending > 0;
    if (isNew || !isEcho) this.#post({ type: 'select', step: index < 0 ? null : index });
    const step = steps[index];
    for (const editor of vscode.window.visibleTextEditors) {
      editor.setDecorations(
        this.#highlight,
        step && this.#isFollowing(editor.document) ? [toRange(step.range)] : [],
      );
    }
  }

  async #receive(message: FromPanel): Promise<void> {
    if (message.type === 'ready') {
      this.#shown = null;
      return this.#load();
    }
    const shown = this.#shown;
    if (!shown) return;
    const { uri, trace } = shown;
    switch (message.type) {
      case 'select': {
        const range = trace.steps[message.step]?.range;
        if (!range) return;
        return this.#moves.add(() => goTo(uri, range, { ...range, end: range.start }, message.takeFocus));
      }
      case 'reveal':
        return goTo(uri, message.range, message.range, true);
      case 'act': {
        const position = (trace.steps[message.step ?? -1] ?? trace).range.start;
        const place = (message.step === null && this.place) || { uri, position };
        return vscode.commands.executeCommand(`steplint.${message.action}`, place);
      }
      case 'copy':
        await vscode.env.clipboard.writeText(message.text);
        sayBriefly('copied');
        return;
      case 'dismissSuggestion':
        this.#jobs.suggestion = null;
        return;
      case 'fix': {
        const finding = trace.findings[message.finding];
        if (!finding?.fix) return;
        const fix = {
          uri,
          version: message.version,
          description: fixText(finding) ?? '',
          edits: finding.fix,
          doubts: finding.fixDoubts,
        };
        await (message.preview ? vscode.commands.executeCommand('steplint.previewFix', fix) : applyFix(fix));
      }
    }
  }
}

async function goTo(uri: string, range: Range, selection: Range, takeFocus: boolean): Promise<void> {
  const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(uri));
  const editor = await reveal(document, { preserveFocus: !takeFocus, selection: toRange(selection) });
  editor.revealRange(toRange(range), vscode.TextEditorRevealType.InCenterIfOutsideViewport);
}
