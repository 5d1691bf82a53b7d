import * as vscode from 'vscode';
import { counted } from '../../../server/src/protocol/figures';
import { decorate, toRange } from '../documents';
import { inform } from '../notices';
import { activeSource, sourceOf } from '../records/address';
import type { Server } from '../server';
import type { Marks } from './marks';
import { takeOverTyping } from './typing';

const SECTION = 'steplint.labels';
const STATUS_PRIORITY = 200;
const KEYS = 'G good · N neutral · B bad · S skip · U undo · H hide scores · Esc stop';

/** Whether single keys label steps, and what shows it: the status bar, and a tint on the step that a key would label. */
export class Mode implements vscode.Disposable {
  readonly #server: Server;
  readonly #marks: Marks;
  readonly #status = vscode.window.createStatusBarItem(
    'labelling',
    vscode.StatusBarAlignment.Left,
    STATUS_PRIORITY,
  );
  readonly #tint = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor('editor.rangeHighlightBackground'),
    borderColor: new vscode.ThemeColor('focusBorder'),
    borderStyle: 'solid',
    borderWidth: '0 0 0 2px',
  });
  readonly #listeners: vscode.Disposable;
  /** While it is on: the file that is being labelled, itself or record by record. */
  #session: { readonly source: string | undefined; readonly typing: vscode.Disposable } | null = null;

  constructor(server: Server, marks: Marks) {
    this.#server = server;
    this.#marks = marks;
    this.#status.name = 'steplint: labelling';
    this.#status.command = 'steplint.stopLabelling';
    this.#status.tooltip = 'C clears the label under the cursor. Click to stop labelling.';
    this.#status.backgroundColor = new vscode.ThemeColor('statusBarItem.warningBackground');
    const draw = (): void => {
      if (this.isOn) this.#draw();
    };
    this.#listeners = vscode.Disposable.from(
      marks.onChange(draw),
      server.onRestart(() => this.isOn && this.turn(true)),
      vscode.window.onDidChangeTextEditorSelection(draw),
      vscode.window.onDidChangeActiveTextEditor((editor) => {
        // No editor is active between two records, or while a page has the focus.
        const source = editor && (sourceOf(editor.document.uri) ?? editor.document.uri.toString());
        if (this.isOn && source && source !== this.#session?.source) void this.turn(false);
        else draw();
      }),
      vscode.workspace.onDidChangeConfiguration(
        (change) => this.isOn && change.affectsConfiguration(SECTION) && this.turn(true),
      ),
    );
  }

  get isOn(): boolean {
    return this.#session !== null;
  }

  async turn(isOn: boolean): Promise<void> {
    if (!isOn) this.#session?.typing.dispose();
    this.#session = isOn
      ? (this.#session ?? { source: activeSource()?.toString(), typing: takeOverTyping() })
      : null;
    await vscode.commands.executeCommand('setContext', 'steplint.isLabelling', isOn);
    await this.#server.request('steplint/hideScores', { isHidden: isOn && hidesScores() });
    this.#draw();
  }

  /** The keys stay on, so that one press too many is not typed into the trace, and the last label can be undone. */
  async finish(): Promise<void> {
    const report = 'Show Trust Report';
    const choice = await inform('No step is left to label here.', 'Stop Labelling', report);
    if (choice !== undefined) await this.turn(false);
    if (choice === report) await vscode.commands.executeCommand('steplint.showTrustReport');
  }

  async toggleScores(): Promise<void> {
    const settings = vscode.workspace.getConfiguration(SECTION);
    const isOwn = settings.inspect('hideScores')?.workspaceValue !== undefined;
    await settings.update('hideScores', !hidesScores(), !isOwn);
  }

  dispose(): void {
    this.#session?.typing.dispose();
    vscode.Disposable.from(this.#listeners, this.#status, this.#tint).dispose();
  }

  #draw(): void {
    const active = this.isOn ? vscode.window.activeTextEditor : undefined;
    const marks = active && this.#marks.of(active.document);
    const step = active && this.#marks.stepAtCursor(active);
    decorate(this.#tint, (editor) => (step && editor === active ? [toRange(step)] : []));
    const keys = hidesScores() ? KEYS.replace('hide', 'show') : KEYS;
    this.#status.text = `$(tag) ${marks ? `${counted(marks.open, 'step')} to label` : 'Labelling'} · ${keys}`;
    if (this.isOn) this.#status.show();
    else this.#status.hide();
  }
}

function hidesScores(): boolean {
  return vscode.workspace.getConfiguration(SECTION).get<boolean>('hideScores', false);
}
