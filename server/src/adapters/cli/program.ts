import { Command } from 'commander';
import { description, version } from '../../../../package.json';
import { addAudit } from './commands/audit';
import { addCalibrate } from './commands/calibrate';
import { addCheck } from './commands/check';
import { addCompare } from './commands/compare';
import { addCredit } from './commands/credit';
import { addCritique } from './commands/critique';
import { addDismiss } from './commands/dismiss';
import { addEval } from './commands/eval';
import { addExplain } from './commands/explain';
import { addLabels } from './commands/labels';
import { addLsp } from './commands/lsp';
import { addModel } from './commands/model';
import { addRank } from './commands/rank';
import { addRollout } from './commands/rollout';

const commands = [
  addCheck,
  addExplain,
  addDismiss,
  addCritique,
  addCompare,
  addRank,
  addCredit,
  addRollout,
  addEval,
  addCalibrate,
  addLabels,
  addAudit,
  addModel,
  addLsp,
];

export function createProgram(): Command {
  const program = new Command('steplint')
    .description(description)
    .version(version)
    .showHelpAfterError('Add --help to see the usage.')
    .exitOverride();
  for (const addCommand of commands) addCommand(program);
  return program;
}
