import PQueue from 'p-queue';
import * as vscode from 'vscode';
import type { RecordQuery } from '../../../server/src/protocol/records';
import type { Position } from '../../../server/src/protocol/report';
import { nameOf, toPosition } from '../documents';
import { registerCommands, sayBriefly, showFailure } from '../notices';
import type { Server } from '../server';
import { activeSource } from './address';
import type { RecordTabs } from './tabs';

export function registerRecordNavigation(server: Server, tabs: RecordTabs): vscode.Disposable {
  const open = async (source: vscode.Uri, query: RecordQuery): Promise<void> => {
    try {
      const found = await tabs.open(source, query);
      if (!found)
        sayBriefly('beside' in query ? 'there are no more traces that way' : 'the file has fewer records');
      if (found?.skipped) sayBriefly(`passed over unreadable records: ${found.skipped}`);
    } catch (error) {
      void explain(source, error);
    }
  };

  const openTraces = async (given?: vscode.Uri): Promise<void> => {
    const source =
      given ?? activeSource() ?? (await vscode.window.showOpenDialog({ title: 'Open Traces' }))?.[0];
    if (!source) return;
    const editor = vscode.window.activeTextEditor;
    const isInText =
      editor?.document.uri.toString() === source.toString() &&
      server.overviewOf(editor.document)?.traces.length;
    await open(
      source,
      isInText ? { at: toPosition(editor.selection.active) } : { from: { record: 0, trace: 0 } },
    );
  };

  const openNeighbour = async (direction: 1 | -1): Promise<void> => {
    const uri = vscode.window.activeTextEditor?.document.uri;
    const address = uri && tabs.addressOf(uri);
    if (address)
      await open(vscode.Uri.parse(address.source.uri), { beside: address.anchor.place, direction });
  };

  const goToRecord = async (): Promise<void> => {
    const source = activeSource();
    if (!source) return;
    const numberIn = (text: string): number => Number(text.replace(/[, ]/g, ''));
    const text = await vscode.window.showInputBox({
      prompt: `The number of a record in ${nameOf(source)}`,
      validateInput: (value) =>
        Number.isInteger(numberIn(value)) && numberIn(value) > 0 ? null : 'Records count from 1.',
    });
    if (text !== undefined) await open(source, { from: { record: numberIn(text) - 1, trace: 0 } });
  };

  // A held key asks faster than records open, and each move must start where the last one ended.
  const moves = new PQueue({ concurrency: 1 });
  return registerCommands({
    openRecord: (uri: string, at: Position) => open(vscode.Uri.parse(uri), { at }),
    openTraces,
    nextRecord: () => moves.add(() => openNeighbour(1)),
    previousRecord: () => moves.add(() => openNeighbour(-1)),
    goToRecord,
  });
}

async function explain(source: vscode.Uri, error: unknown): Promise<void> {
  if (await showFailure(nameOf(source), error, 'Choose Fields')) {
    await vscode.commands.executeCommand('steplint.pickFields', source.toString());
  }
}
