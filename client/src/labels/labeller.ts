import * as vscode from 'vscode';
import type { VersionedPlace } from '../../../server/src/protocol/judging';
import type { LabelChange, LabelOrder, StepLabel } from '../../../server/src/protocol/labels';
import type { TraceAnchor } from '../../../server/src/protocol/records';
import type { Position } from '../../../server/src/protocol/report';
import { moveCursor, reveal, toPosition } from '../documents';
import { sayBriefly } from '../notices';
import { activeSource } from '../records/address';
import type { RecordTabs } from '../records/tabs';
import type { Server } from '../server';
import type { Marks } from './marks';
import type { Mode } from './mode';

interface Deed {
  readonly uri: vscode.Uri;
  readonly position: vscode.Position;
  readonly undo: readonly LabelChange[];
}

/** What each labelling key does. Each rejects with a sentence, and must end before the next begins. */
export class Labeller {
  readonly #server: Server;
  readonly #records: RecordTabs;
  readonly #marks: Marks;
  readonly #mode: Mode;
  readonly #deeds: Deed[] = [];
  /** By the document's URI, and by the data file's. */
  readonly #skipped = new Map<string, Position[]>();
  readonly #passed = new Map<string, TraceAnchor[]>();

  constructor(server: Server, records: RecordTabs, marks: Marks, mode: Mode) {
    this.#server = server;
    this.#records = records;
    this.#marks = marks;
    this.#mode = mode;
  }

  async start(): Promise<void> {
    this.#skipped.clear();
    this.#passed.clear();
    await this.#mode.turn(true);
    try {
      await this.#moveOn();
    } catch (error) {
      await this.#mode.turn(false);
      throw error;
    }
  }

  /** Null takes the label off. */
  async label(label: StepLabel | null): Promise<void> {
    await this.#change((place) => this.#server.request('steplint/label', { ...place, label }));
    if (label !== null && this.#mode.isOn) await this.#moveOn();
  }

  async labelFromCritiques(): Promise<void> {
    await this.#change((place) => this.#server.request('steplint/labelFromCritiques', place));
  }

  async skip(): Promise<void> {
    const editor = activeEditor();
    await this.#marks.refresh();
    const step = this.#marks.stepAtCursor(editor);
    if (step) append(this.#skipped, editor.document.uri.toString(), step.start);
    await this.#moveOn();
  }

  async undo(): Promise<void> {
    const deed = this.#deeds.at(-1);
    if (!deed) {
      sayBriefly('there is no label to undo');
      return;
    }
    await this.#server.request('steplint/saveLabels', { uri: deed.uri.toString(), changes: deed.undo });
    this.#deeds.pop();
    this.#passed.clear();
    const selection = new vscode.Range(deed.position, deed.position);
    await reveal(await vscode.workspace.openTextDocument(deed.uri), { selection, preview: true });
    await this.#marks.refresh();
  }

  async #change(send: (place: VersionedPlace) => Promise<readonly LabelChange[]>): Promise<void> {
    const { document, selection } = activeEditor();
    const { uri, version } = document;
    const undo = await send({ uri: uri.toString(), version, position: toPosition(selection.active) });
    this.#deeds.push({ uri, position: selection.active, undo });
    await this.#marks.refresh();
  }

  async #moveOn(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    const source = activeSource();
    if (!source) throw new Error('Open a trace, or a file of traces.');
    const uri = (editor?.document.uri ?? source).toString();
    const anchor = editor && this.#records.addressOf(editor.document.uri)?.anchor;
    const passed = [...(this.#passed.get(source.toString()) ?? []), ...(anchor ? [anchor] : [])];
    const next = await vscode.window.withProgress({ location: vscode.ProgressLocation.Window }, () =>
      this.#server.request('steplint/nextToLabel', {
        uri,
        position: toPosition(editor?.selection.active ?? { line: 0, character: 0 }),
        order: vscode.workspace.getConfiguration('steplint.labels').get<LabelOrder>('order', 'leastCertain'),
        skipped: this.#skipped.get(uri) ?? [],
        passed,
      }),
    );
    if (!next) {
      void this.#mode.finish();
    } else if ('record' in next) {
      const chosen = next.record.anchor;
      const opened = await this.#records.open(source, { anchor: chosen });
      // Unsaved edits to the data file have changed it, so the disk would offer it for ever.
      if (opened?.anchor.recordDigest !== chosen.recordDigest) passed.push(chosen);
      this.#passed.set(source.toString(), passed);
      await this.#moveOn();
    } else if (editor) {
      moveCursor(editor, next.range);
      // Until the editor has confirmed the move, its echo could pull the cursor back under a later key.
      await reveal(editor.document, { selection: editor.selection });
    }
  }
}

function activeEditor(): vscode.TextEditor {
  const editor = vscode.window.activeTextEditor;
  if (!editor) throw new Error('Open a trace to label its steps.');
  return editor;
}

function append<Item>(lists: Map<string, Item[]>, key: string, item: Item): void {
  lists.set(key, [...(lists.get(key) ?? []), item]);
}
