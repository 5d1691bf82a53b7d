import * as vscode from 'vscode';
import type { RecordQuery } from '../../../server/src/protocol/records';
import type { Position } from '../../../server/src/protocol/report';
import { sayBriefly, showFailure } from '../notices';
import type { Server } from '../server';
import { activeSource, addressOf, nameOf, recordSource, recordUri } from './address';

export function registerRecordNavigation(server: Server): vscode.Disposable {
  // A held key asks faster than records open, and each move must start where the last one ended.
  let moves = Promise.resolve();
  const move = (direction: 1 | -1): Promise<void> =>
    (moves = moves.then(() => openNeighbour(server, direction)));
  return vscode.Disposable.from(
    vscode.commands.registerCommand('steplint.openRecord', (uri: string, at: Position) =>
      open(server, vscode.Uri.parse(uri), { at }),
    ),
    vscode.commands.registerCommand('steplint.openTraces', (uri?: vscode.Uri) => openTraces(server, uri)),
    vscode.commands.registerCommand('steplint.nextRecord', () => move(1)),
    vscode.commands.registerCommand('steplint.previousRecord', () => move(-1)),
    vscode.commands.registerCommand('steplint.goToRecord', () => goToRecord(server)),
  );
}

async function openTraces(server: Server, given: vscode.Uri | undefined): Promise<void> {
  const source =
    given ?? activeSource() ?? (await vscode.window.showOpenDialog({ title: 'Open Traces' }))?.[0];
  if (!source) return;
  const editor = vscode.window.activeTextEditor;
  const isInText =
    editor?.document.uri.toString() === source.toString() &&
    server.overviewOf(editor.document)?.traces.length;
  const cursor = isInText ? editor.selection.active : null;
  await open(
    server,
    source,
    cursor ? { at: { line: cursor.line, character: cursor.character } } : { from: 0 },
  );
}

async function openNeighbour(server: Server, direction: 1 | -1): Promise<void> {
  const place = addressOf(vscode.window.activeTextEditor?.document.uri);
  if (!place) return;
  await open(server, vscode.Uri.parse(place.source), { beside: place, direction });
}

async function goToRecord(server: Server): Promise<void> {
  const source = activeSource();
  if (!source) return;
  const numberIn = (text: string): number => Number(text.replace(/[, ]/g, ''));
  const text = await vscode.window.showInputBox({
    prompt: `The number of a record in ${nameOf(source)}`,
    validateInput: (value) =>
      Number.isInteger(numberIn(value)) && numberIn(value) > 0 ? null : 'Records count from 1.',
  });
  if (text !== undefined) await open(server, source, { from: numberIn(text) - 1 });
}

async function open(server: Server, source: vscode.Uri, query: RecordQuery): Promise<void> {
  try {
    const found = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: `Reading ${nameOf(source)}` },
      () => server.request('steplint/findRecord', { source: recordSource(source.toString()), query }),
    );
    if (found) await vscode.window.showTextDocument(recordUri(source, found), { preview: true });
    else sayBriefly('beside' in query ? 'there are no more traces that way' : 'the file has fewer records');
    if (found?.skipped) sayBriefly(`passed over unreadable records: ${found.skipped}`);
  } catch (error) {
    void explain(source, error);
  }
}

async function explain(source: vscode.Uri, error: unknown): Promise<void> {
  if (await showFailure(nameOf(source), error, 'Choose Fields')) {
    await vscode.commands.executeCommand('steplint.pickFields', source.toString());
  }
}
