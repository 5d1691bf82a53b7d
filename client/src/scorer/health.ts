import * as vscode from 'vscode';
import { BUILTIN_MODEL, type ScorerStatus } from '../../../server/src/protocol/models';
import { CHECKED_DOCUMENTS } from '../documents';
import { TRY_AGAIN } from '../models/servers';
import { showFailure } from '../notices';
import type { Server } from '../server';
import { chosenScorer, waitsForTrust } from './settings';

const CHOOSE = 'Choose Scorer…';

/** Shows how the chosen scorer fares, and tells each new cause of failure once. */
export function registerScorerHealth(server: Server): vscode.Disposable {
  const item = vscode.languages.createLanguageStatusItem('scorer', []);
  item.name = 'steplint: scorer';
  item.command = { title: CHOOSE, command: 'steplint.chooseScorer' };
  let toldCause: string | null = null;

  const offerWaysOn = async (model: string, cause: string): Promise<void> => {
    const choice = await showFailure(`The built-in scorer stands in for ${model}`, cause, TRY_AGAIN, CHOOSE);
    if (choice === CHOOSE) await vscode.commands.executeCommand('steplint.chooseScorer');
    if (choice !== TRY_AGAIN) return;
    toldCause = null;
    await server.request('steplint/restartScorer', {});
  };
  const show = (told: ScorerStatus): void => {
    const chosen = chosenScorer();
    const status: ScorerStatus =
      chosen && waitsForTrust(chosen)
        ? { model: chosen.model, state: 'failed', cause: 'It waits until you trust this workspace.' }
        : told;
    const hasFailed = status.state === 'failed';
    item.selector = CHECKED_DOCUMENTS;
    item.text = `Scorer: ${hasFailed || status.model === BUILTIN_MODEL ? 'built-in' : status.model}`;
    item.detail = hasFailed ? `standing in for ${status.model}` : undefined;
    item.busy = status.state === 'loading';
    item.severity = hasFailed
      ? vscode.LanguageStatusSeverity.Warning
      : vscode.LanguageStatusSeverity.Information;
    if (!hasFailed || status.cause === toldCause) return;
    toldCause = status.cause;
    void offerWaysOn(status.model, status.cause);
  };
  return vscode.Disposable.from(item, server.onScorerStatus(show));
}
