import * as vscode from 'vscode';
import type { ModelSources } from '../models';
import { registerCommands } from '../notices';
import type { Server } from '../server';
import { registerScorerHealth } from './health';
import { chooseScorer } from './picker';
import { chosenScorer, waitsForTrust } from './settings';
import { registerViewReports } from './visible-lines';

export function registerScorer(server: Server, sources: ModelSources): vscode.Disposable {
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
    registerCommands({ chooseScorer: () => chooseScorer(server, sources) }),
  );
}
