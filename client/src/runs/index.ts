import type * as vscode from 'vscode';
import type { ComparisonView } from '../../../server/src/protocol/pages';
import { registerCommands } from '../notices';
import type { Pages } from '../pages/pages';
import type { Tries } from './tries';
import { runFrom, runsToCompare } from './choose-runs';
import { controlComparison } from './comparison';
import { controlCredit } from './credit';
import { controlExplorer } from './explorer';
import { controlRanking } from './ranking';
import { namesOf } from './run-names';

/** The pages on whole runs. */
export function registerRuns(pages: Pages, tries: Tries): vscode.Disposable {
  const explore = pages.register({ name: 'explorer', prefix: 'Run: ', control: controlExplorer });
  const rank = pages.register({ name: 'ranking', prefix: 'Ranking: ', control: controlRanking });
  const credit = pages.register({
    name: 'credit',
    prefix: 'Credit: ',
    isSearchable: true,
    control: controlCredit,
  });
  const title = (runs: readonly vscode.Uri[]): string => namesOf(runs).join(' → ');
  const compare = pages.register<ComparisonView>({
    name: 'comparison',
    prefix: '',
    title,
    control: (page, server) => controlComparison(page, server, tries),
  });
  const onRun = (show: typeof explore, question: string) => async (given: unknown) => {
    const run = await runFrom(given, question);
    if (run) show([run]);
  };
  return registerCommands({
    exploreRun: onRun(explore, 'The run to explore'),
    rankSamples: onRun(rank, 'The run whose samples to rank'),
    showCredit: onRun(credit, 'A run with several samples of each problem'),
    showComparison: compare,
    compareRuns: async (given: unknown, selection: unknown) => {
      const runs = await runsToCompare(given, selection);
      if (runs) compare(runs);
    },
  });
}
