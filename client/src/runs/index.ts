import * as vscode from 'vscode';
import type {
  FromComparison,
  FromExplorer,
  FromRanking,
  ToComparison,
  ToExplorer,
  ToRanking,
} from '../../../server/src/protocol/run-pages';
import { showFailure } from '../notices';
import { nameOf } from '../records/address';
import type { Server } from '../server';
import { runFrom, runsToCompare } from './choose-runs';
import { comparisonTitle, controlComparison } from './comparison';
import { Explorer } from './explorer';
import { controlRanking } from './ranking';
import { RunPages } from './run-pages';

/** The explorer, the comparison and the ranking. */
export function registerRuns(server: Server, extensionUri: vscode.Uri): vscode.Disposable {
  const pages = new RunPages(server, extensionUri);
  const commands: Record<string, (given: unknown, selection: unknown) => Promise<void>> = {
    exploreRun: async (given) => {
      const run = await runFrom(given, 'The run to explore');
      if (!run) return;
      const title = `Run: ${nameOf(run.uri)}`;
      await pages.show<ToExplorer, FromExplorer>({
        name: 'explorer',
        title,
        runs: [run],
        control: (page) => new Explorer(page, run),
      });
    },
    compareRuns: async (given, selection) => {
      const runs = await runsToCompare(given, selection);
      if (!runs) return;
      const sides = [runs[0].uri, runs[1].uri] as const;
      const title = comparisonTitle(sides);
      await pages.show<ToComparison, FromComparison>({
        name: 'comparison',
        title,
        runs,
        control: (page) => controlComparison(page, sides),
      });
    },
    rankSamples: async (given) => {
      const run = await runFrom(given, 'The run whose samples to rank');
      if (!run) return;
      const title = `Ranking: ${nameOf(run.uri)}`;
      await pages.show<ToRanking, FromRanking>({
        name: 'ranking',
        title,
        runs: [run],
        control: (page) => controlRanking(page, run),
      });
    },
  };
  return vscode.Disposable.from(
    pages,
    ...Object.entries(commands).map(([name, command]) =>
      vscode.commands.registerCommand(`steplint.${name}`, (given: unknown, selection: unknown) =>
        command(given, selection).catch((error: unknown) => void showFailure('steplint', error)),
      ),
    ),
  );
}
