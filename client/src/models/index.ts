import * as vscode from 'vscode';
import { Connector } from '../judge/connector';
import { Keys } from '../judge/keys';
import { showFailure } from '../notices';
import type { Server } from '../server';
import { registerScorerHealth } from './health';
import type { Installer } from './installer';
import { chooseScorer } from './picker';
import { chosenScorer, waitsForTrust } from './settings';
import { registerViewReports } from './view';

export function registerScorers(
  server: Server,
  installer: Installer,
  context: vscode.ExtensionContext,
): vscode.Disposable {
  const connector = new Connector(server, new Keys(context.secrets, context.globalState));
  server.answerWith({
    'steplint/scorer': () => {
      const chosen = chosenScorer();
      return chosen && waitsForTrust(chosen) ? null : chosen;
    },
  });
  return vscode.Disposable.from(
    registerScorerHealth(server),
    registerViewReports(server),
    vscode.workspace.onDidGrantWorkspaceTrust(
      () => chosenScorer() && server.request('steplint/restartScorer', {}),
    ),
    vscode.commands.registerCommand('steplint.chooseScorer', () =>
      chooseScorer(server, installer, connector).catch(
        (error: unknown) => void showFailure('steplint', error),
      ),
    ),
  );
}
