import * as vscode from 'vscode';
import { markText, scoreText } from '../../../server/src/protocol/marks';
import type { Overview, TraceOverview } from '../../../server/src/protocol/messages';
import type { Server } from '../server';
import { followCursor } from './cursor';

const PRIORITY = 101;

/** Shows the score of the trace under the cursor. */
export function registerStatus(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('score', vscode.StatusBarAlignment.Right, PRIORITY);
  item.name = 'steplint: trace score';
  item.command = 'steplint.showCritique';

  const follower = followCursor(server, (now) => {
    if (!now) {
      item.hide();
      return;
    }
    const { overview, trace } = now;
    item.text = `steplint ${overview.isComplete ? '' : '$(loading~spin) '}${markText(trace.mark)}${trace.mark.isStandIn ? ' (built-in)' : ''}`;
    item.tooltip = tooltip(overview, trace);
    item.accessibilityInformation = { label: `steplint: ${trace.summary}` };
    item.show();
  });
  return vscode.Disposable.from(item, follower);
}

function tooltip(overview: Overview, trace: TraceOverview): string {
  const { traces, isComplete } = overview;
  const faulty = traces.filter(({ suspects }) => suspects.length > 0).length;
  return [
    trace.summary,
    scoreText(trace.mark, overview),
    traces.length > 1 &&
      `${faulty} of ${traces.length} traces${isComplete ? '' : ' so far'} have a suspect step.`,
    'Click for the critique.',
  ]
    .filter(Boolean)
    .join('\n');
}
