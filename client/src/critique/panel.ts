import PQueue from 'p-queue';
import * as vscode from 'vscode';
import type { Place, VersionedPlace } from '../../../server/src/protocol/judging';
import type { CritiqueAction, CritiqueView, ShownTrace } from '../../../server/src/protocol/pages';
import { nearestIndex, stepIndexAt } from '../../../server/src/protocol/positions';
import { fixText } from '../../../server/src/protocol/remarks';
import type { Position, Range } from '../../../server/src/protocol/report';
import { decorate, findOpenDocument, isReadOnly, reveal, toPosition, toRange } from '../documents';
import { judgeSetup } from '../judge/settings';
import type { JudgeWork } from '../judge/work';
import { registerCommands, sayBriefly } from '../notices';
import type { Controller, Page } from '../pages/page';
import type { Pages } from '../pages/pages';
import type { Server } from '../server';
import { moveFinding } from '../editor/dismissals';
import { applyFix } from '../editor/fixes';

/** A reply arrives a token at a time, so changes are drawn a frame at a time. */
const FRAME_MS = 80;

interface PanelHandle extends vscode.Disposable {
  /** What the panel is on, if it is open. */
  readonly place: () => Place | undefined;
}

export function registerCritiquePanel(server: Server, work: JudgeWork, pages: Pages): PanelHandle {
  let panel: CritiquePanel | undefined;
  const open = pages.register<CritiqueView>({
    name: 'critique',
    prefix: 'Critique',
    column: vscode.ViewColumn.Beside,
    isSearchable: true,
    control: (page) => (panel = new CritiquePanel(page, server, work)),
  });
  const showCritique = async (uri?: unknown, position?: Position): Promise<void> => {
    const editor = vscode.window.activeTextEditor;
    // A lens names its trace. A menu passes a Uri, which is the active editor's.
    const document = typeof uri === 'string' ? findOpenDocument(uri) : editor?.document;
    const at = position ?? editor?.selection.active;
    if (!document || !at) return;
    if (!server.overviewOf(document)) await vscode.commands.executeCommand('steplint.checkFile');
    open([]);
    await panel?.show(document, at);
  };
  return Object.assign(registerCommands({ showCritique }), { place: () => panel?.place });
}

/** The panel beside the editor. It follows the cursor from step to step and from trace to trace. */
class CritiquePanel implements Controller<CritiqueAction> {
  readonly #page: Page<CritiqueView>;
  readonly #server: Server;
  readonly #work: JudgeWork;
  readonly #listeners: vscode.Disposable;
  readonly #highlight = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor('editor.rangeHighlightBackground'),
  });
  #cursor: { readonly document: vscode.TextDocument; readonly position: Position } | undefined;
  #shown: (ShownTrace & { readonly uri: string }) | null = null;
  /** One at a time, or an earlier move of the cursor could land after a later one. */
  readonly #moves = new PQueue({ concurrency: 1 });
  #frame: NodeJS.Timeout | undefined;

  constructor(page: Page<CritiqueView>, server: Server, work: JudgeWork) {
    this.#page = page;
    this.#server = server;
    this.#work = work;
    this.#listeners = vscode.Disposable.from(
      this.#highlight,
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => this.#follow(textEditor)),
      vscode.window.onDidChangeActiveTextEditor((editor) => this.#follow(editor)),
      work.onChange(() => (this.#frame ??= setTimeout(() => this.#drawFrame(), FRAME_MS))),
      server.onOverview(async ({ uri }) => {
        if (uri === this.#cursor?.document.uri.toString()) await this.#read();
        else await this.#followEditor();
      }),
    );
  }

  get place(): Place | undefined {
    const cursor = this.#cursor;
    return cursor && { uri: cursor.document.uri.toString(), position: toPosition(cursor.position) };
  }

  async show(document: vscode.TextDocument, position: Position): Promise<void> {
    this.#cursor = { document, position };
    await this.#read();
  }

  load(): Promise<void> {
    this.#shown = null;
    return this.#cursor ? this.#read() : this.#followEditor();
  }

  dispose(): void {
    this.#listeners.dispose();
    this.#cursor = undefined;
  }

  /** A job's steps stay on show until the report that holds them has come. */
  #drawFrame(): void {
    this.#frame = undefined;
    if (this.#work.running || !this.#shown) this.#showJudging();
    else void this.#read();
  }

  /** A panel that comes back with the window may have the focus, and then no editor is active. */
  #followEditor(): Promise<void> {
    const { activeTextEditor, visibleTextEditors } = vscode.window;
    return this.#follow(activeTextEditor ?? (this.#cursor ? undefined : visibleTextEditors[0]));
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
    else await this.#read();
  }

  async #read(): Promise<void> {
    if (!this.#cursor) return;
    const { document, position } = this.#cursor;
    const uri = document.uri.toString();
    const isEditable = !(await isReadOnly(document));
    const shown = await this.#server.request('steplint/trace', { uri, position: toPosition(position) });
    if (!this.#isFollowing(document) || (shown?.version ?? document.version) !== document.version) return;
    const isNew = this.#shown?.uri !== uri || this.#shown.trace.id !== shown?.trace.id;
    this.#shown = shown && { ...shown, uri, isEditable };
    this.#page.show({ shown: this.#shown });
    this.#showJudging();
    this.#markSelection(isNew);
  }

  #showJudging(): void {
    const shown = this.#shown;
    const traces = (this.#cursor && this.#server.overviewOf(this.#cursor.document)?.traces) ?? [];
    const { running, suggestion } = this.#work;
    const isShown = ({ uri, version, position }: VersionedPlace): boolean =>
      uri === shown?.uri &&
      version === shown.version &&
      nearestIndex(traces, position) === nearestIndex(traces, shown.trace.range.start);
    this.#page.show({
      judging: {
        judge: judgeSetup(),
        job: running && { ...running, isHere: isShown(running.place) },
        suggestion: suggestion?.uri === shown?.uri ? suggestion : null,
      },
    });
  }

  #isFollowing(document: vscode.TextDocument): boolean {
    return this.#cursor?.document === document;
  }

  #markSelection(isNew = false): void {
    const steps = this.#shown?.trace.steps ?? [];
    const index = this.#cursor ? stepIndexAt(steps, this.#cursor.position) : -1;
    // While the user moves through the panel, an echo of an earlier move would pull the selection back.
    const isEcho = this.#page.panel.active || this.#moves.pending > 0;
    if (isNew || !isEcho) this.#page.show({ cursor: { step: index < 0 ? null : index } });
    const step = steps[index];
    decorate(this.#highlight, ({ document }) =>
      step && this.#isFollowing(document) ? [toRange(step.range)] : [],
    );
  }

  async receive(message: CritiqueAction): Promise<void> {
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
        this.#work.suggestion = null;
        this.#showJudging();
        return;
      case 'dismiss':
      case 'restore': {
        const list = message.type === 'dismiss' ? 'findings' : 'dismissed';
        const finding = trace[list].find(({ fingerprint }) => fingerprint === message.fingerprint);
        return finding && moveFinding(uri, list, finding);
      }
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
