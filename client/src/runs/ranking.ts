import * as vscode from 'vscode';
import { counted } from '../../../server/src/protocol/figures';
import type { RankingAction, RankingView } from '../../../server/src/protocol/pages';
import type { RankChoices, Ranking } from '../../../server/src/protocol/ranking';
import { isFolder } from '../documents';
import { judgeSetup } from '../judge/settings';
import { confirmTrust } from '../notices';
import type { Controller, Page } from '../pages/page';
import type { Server } from '../server';
import { exportFrom } from './export';

/** The page holds the user's choices, so it is the page that asks for the first ranking. */
export function controlRanking(page: Page<RankingView>, server: Server): Controller<RankingAction> {
  const run = page.file.toString();
  let groups: Ranking['groups'] = [];
  const rank = (choices: RankChoices): Promise<void> => {
    page.show({ ranking: null });
    return page.work('Reading…', async (watcher) => {
      if (choices.usesJudge && confirmTrust() && judgeSetup() === 'none')
        await vscode.commands.executeCommand('steplint.chooseJudge');
      const ranking = await server.request('steplint/rank', { run, ...choices }, watcher);
      if (!watcher.token.isCancellationRequested) groups = ranking.groups;
      return { ranking };
    });
  };
  const exportPicks = (): Promise<void> => {
    const sharesRecords = groups.some(({ samples }) => samples.some(({ place }) => place.trace > 0));
    return exportFrom(page.file, {
      title: 'Export Picks',
      suffix: 'picks',
      extension: isFolder(page.file) || sharesRecords ? '.jsonl' : null,
      write: async (target, name) => {
        const { count, areUnchanged } = await server.request('steplint/exportPicks', { run, groups, target });
        const form = areUnchanged ? 'as they are in the run' : 'as JSON lines of their text';
        return `Exported ${counted(count, 'pick')} to ${name}, ${form}.`;
      },
    });
  };
  return { receive: (action) => (action.type === 'rank' ? rank(action.choices) : exportPicks()) };
}
