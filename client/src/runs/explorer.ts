import path from 'node:path';
import * as vscode from 'vscode';
import { counted } from '../../../server/src/protocol/figures';
import type {
  ExplorerAction,
  ExplorerView,
  ExportAction,
  PromptAction,
} from '../../../server/src/protocol/pages';
import type { RunPlace } from '../../../server/src/protocol/prompting';
import { isFolder } from '../documents';
import type { Task } from '../job';
import { judgeSetup } from '../judge/settings';
import { confirmTrust, inform, showFailure } from '../notices';
import type { Controller, Page } from '../pages/page';
import type { Server } from '../server';
import { exportFrom } from './export';

export function controlExplorer(page: Page<ExplorerView>, server: Server): Controller<ExplorerAction> {
  const run = page.file.toString();
  // After Cancel the rows still follow the disk, but are not scored.
  let scores = true;
  const read: Task<object> = async ({ token }) => {
    await server.request(
      'steplint/explore',
      { run, scores },
      { token, onPart: (update) => page.show({ update }) },
    );
    return {};
  };
  const explore = (): Promise<void> => page.work('Reading…', read);
  const close = (): Promise<null> => server.request('steplint/closeRun', { run });

  const findCauses = async (): Promise<void> => {
    if (!confirmTrust()) return;
    if (judgeSetup() === 'none') await vscode.commands.executeCommand('steplint.chooseJudge');
    if (judgeSetup() === 'none') return;
    await page.work('Reading…', async (watcher) => {
      // The rows stand whatever becomes of the judge, and show what it did finish.
      try {
        const { usage, problems } = await server.request('steplint/findCauses', { run }, watcher);
        const last = problems.at(-1);
        if (last) void showFailure(page.panel.title, last.message);
        else if (usage?.calls === 0 && usage.cached === 0)
          void inform('Every failure has a known cause already.');
      } catch (error) {
        if (!watcher.token.isCancellationRequested) void showFailure(page.panel.title, error);
      }
      return read(watcher);
    });
  };

  const exportRows = ({ kind, keys }: ExportAction): Promise<void> => {
    const title = isFolder(page.file) ? 'Export Records to a New Folder' : 'Export Records';
    return exportFrom(page.file, {
      ...(kind === 'csv'
        ? { title: 'Export CSV', suffix: 'table', extension: '.csv' }
        : { title, suffix: 'filtered', extension: null }),
      write: async (target, name) => {
        const { traces, others } = await server.request('steplint/exportRows', { run, kind, keys, target });
        const remark = others > 0 ? ` Their records also hold ${counted(others, 'other trace')}.` : '';
        return `Exported ${counted(traces, 'trace')} to ${name}.${remark}`;
      },
    });
  };

  const workOnPrompt = ({ type, trace }: PromptAction): Thenable<unknown> => {
    const link = trace && { ...trace, file: path.resolve(page.file.fsPath, trace.file) };
    return vscode.commands.executeCommand(`steplint.${type}`, { run, link } satisfies RunPlace);
  };

  return {
    load: async (isEmpty) => {
      scores = true;
      if (isEmpty) await close();
      await explore();
    },
    follow: explore,
    cancel: () => (scores = false),
    dispose: close,
    receive: (action) => {
      if (action.type === 'export') return exportRows(action);
      return action.type === 'findCauses' ? findCauses() : workOnPrompt(action);
    },
  };
}
