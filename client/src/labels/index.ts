import PQueue from 'p-queue';
import * as vscode from 'vscode';
import { registerCommands } from '../notices';
import type { Services } from '../pages/page';
import type { Pages } from '../pages/pages';
import { chooseFiles, exportLabels, followRenames, labelledName } from './files';
import { Labeller } from './labeller';
import { Marks } from './marks';
import { Mode } from './mode';
import { controlTrust } from './trust';
import { refuseEdit } from './typing';

/** Labelling steps, and what the labels are for: the trust report, calibration and export. */
export function registerLabels({ server, records }: Services, pages: Pages): vscode.Disposable {
  const marks = new Marks(server);
  const mode = new Mode(server, marks);
  const labeller = new Labeller(server, records, marks, mode);
  const showTrust = pages.register({
    name: 'trust',
    prefix: 'Trust: ',
    title: labelledName,
    isSearchable: true,
    control: controlTrust,
  });
  // Keys come faster than labels are saved, and each must find the cursor where the last one left it.
  const turns = new PQueue({ concurrency: 1 });
  const key = (act: () => Promise<void>) => () => turns.add(act);

  const commands = registerCommands({
    startLabelling: key(() => labeller.start()),
    stopLabelling: key(() => mode.turn(false)),
    labelGood: key(() => labeller.label('correct')),
    labelNeutral: key(() => labeller.label('neutral')),
    labelBad: key(() => labeller.label('incorrect')),
    clearLabel: key(() => labeller.label(null)),
    skipStep: key(() => labeller.skip()),
    undoLabel: key(() => labeller.undo()),
    toggleScores: key(() => mode.toggleScores()),
    labelFromCritiques: key(() => labeller.labelFromCritiques()),
    refuseEdit,
    exportLabels: () => exportLabels(server),
    showTrustReport: () => chooseFiles().then((files) => files && showTrust(files)),
  });
  return vscode.Disposable.from(marks, mode, followRenames(), commands);
}
