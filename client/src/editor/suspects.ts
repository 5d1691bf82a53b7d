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

/** Goes round the errors, warnings and suspects. Where there are none, it goes to the weakest step. */
async function goToSuspect(server: Server, direction: 'next' | 'previous'): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return;
  const cursor = editor.selection.start;
  const traces = server.overviewOf(editor.document)?.traces ?? [];
  const suspects = traces.flatMap((trace) => trace.suspects).map(toRange);
  const stops = direction === 'next' ? suspects : suspects.toReversed();
  // Suspects come by likelihood, so from one of them the way leads on through the list, wherever that is in the text.
  const current = stops.findLastIndex(({ start }) => start.isEqual(cursor));
  const isAhead = ({ start }: vscode.Range): boolean =>
    direction === 'next' ? start.isAfter(cursor) : start.isBefore(cursor);
  const suspect = (current < 0 ? stops.find(isAhead) : stops[current + 1]) ?? stops.at(0);
  const target = suspect ?? traces[nearestIndex(traces, cursor)]?.weakest;
  if (!suspect) sayBriefly(target ? 'no step is suspect; this is the weakest' : 'no step is suspect');
  if (!target) return;
  moveCursor(editor, target);
  await vscode.commands.executeCommand('editor.action.showHover', { focus: 'noAutoFocus' });
}
