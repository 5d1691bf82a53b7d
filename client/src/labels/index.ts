import * as vscode from 'vscode';
import { showFailure } from '../notices';
import type { Server } from '../server';
import { chooseFiles, exportLabels, followRenames } from './files';
import { Labeller } from './labeller';
import { Marks } from './marks';
import { Mode } from './mode';
import { TrustPage } from './trust-page';

/** Labelling steps, and what the labels are for: the trust report, calibration and export. */
export function registerLabels(server: Server, extensionUri: vscode.Uri): vscode.Disposable {
  const marks = new Marks(server);
  const mode = new Mode(server, marks);
  const labeller = new Labeller(server, marks, mode);
  const fail = (error: unknown): void => void showFailure('Labels', error);

  // Keys come faster than labels are saved, and each must find the cursor where the last one left it.
  let turns = Promise.resolve();
  const key = (name: string, act: () => Promise<void>): vscode.Disposable =>
    vscode.commands.registerCommand(`steplint.${name}`, () => (turns = turns.then(act).catch(fail)));
  const showTrustReport = async (): Promise<void> => {
    const files = await chooseFiles();
    if (files) await new TrustPage(server, extensionUri, files).act('measureScorer');
  };

  return vscode.Disposable.from(
    marks,
    mode,
    followRenames(),
    key('startLabelling', () => labeller.start()),
    key('stopLabelling', () => mode.turn(false)),
    key('labelGood', () => labeller.label('correct')),
    key('labelNeutral', () => labeller.label('neutral')),
    key('labelBad', () => labeller.label('incorrect')),
    key('clearLabel', () => labeller.label(null)),
    key('skipStep', () => labeller.skip()),
    key('undoLabel', () => labeller.undo()),
    key('toggleScores', () => mode.toggleScores()),
    key('labelFromCritiques', () => labeller.labelFromCritiques()),
    vscode.commands.registerCommand('steplint.exportLabels', () => exportLabels(server).catch(fail)),
    vscode.commands.registerCommand('steplint.showTrustReport', () => showTrustReport().catch(fail)),
  );
}
