import * as vscode from 'vscode';
import { nearestIndex } from '../../../server/src/protocol/positions';
import { moveCursor, toRange } from '../documents';
import { registerCommands, sayBriefly } from '../notices';
import type { Server } from '../server';

export function registerSuspectNavigation(server: Server): vscode.Disposable {
  return registerCommands({
    nextSuspectStep: () => goToSuspect(server, 'next'),
    previousSuspectStep: () => goToSuspect(server, 'previous'),
  });
}

/** Goes round the errors and warnings. Where there are none, it goes to the weakest step. */
async function goToSuspect(server: Server, direction: 'next' | 'previous'): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return;
  const cursor = editor.selection.start;
  const traces = server.overviewOf(editor.document)?.traces ?? [];
  const suspects = traces.flatMap((trace) => trace.suspects).map(toRange);
  const suspect =
    direction === 'next'
      ? (suspects.find(({ start }) => start.isAfter(cursor)) ?? suspects.at(0))
      : (suspects.findLast(({ start }) => start.isBefore(cursor)) ?? suspects.at(-1));
  const target = suspect ?? traces[nearestIndex(traces, cursor)]?.weakest;
  if (!suspect) sayBriefly(target ? 'no step is suspect; this is the weakest' : 'no step is suspect');
  if (!target) return;
  moveCursor(editor, target);
  await vscode.commands.executeCommand('editor.action.showHover', { focus: 'noAutoFocus' });
}
