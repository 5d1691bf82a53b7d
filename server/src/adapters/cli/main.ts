#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { description, version } from '../../../../package.json';
import { reasonOf } from '../../core/errors';
import { addAudit } from './commands/audit';
import { addCalibrate } from './commands/calibrate';
import { addCheck } from './commands/check';
import { addCompare } from './commands/compare';
import { addCredit } from './commands/credit';
import { addCritique } from './commands/critique';
import { addDismiss } from './commands/dismiss';
import { addEval } from './commands/eval';
import { addExplain } from './commands/explain';
import { addFaults } from './commands/faults';
import { addImprove } from './commands/improve';
import { addLabels } from './commands/labels';
import { addLsp } from './commands/lsp';
import { addMcp } from './commands/mcp';
import { addModel } from './commands/model';
import { addRank } from './commands/rank';
import { addRollout } from './commands/rollout';
import { addTry } from './commands/try';
import { tuneForCommand } from './run/v8';
import { EXIT, exitWith, tell, watchOutput } from './terminal/output';

const program = new Command('steplint')
  .description(description)
  .version(version)
  .showHelpAfterError('Add --help to see the usage.')
  .exitOverride()
  // The language server runs as it does in the extension.
  .hook('preSubcommand', (_, command) => {
    if (command.name() !== 'lsp') tuneForCommand();
  });

addCheck(program);
addExplain(program);
addDismiss(program);
addCritique(program);
addFaults(program);
addCompare(program);
addTry(program);
addImprove(program);
addRank(program);
addCredit(program);
addRollout(program);
addEval(program);
addCalibrate(program);
addLabels(program);
addAudit(program);
addModel(program);
addLsp(program);
addMcp(program);

watchOutput();
program.parseAsync().catch((error: unknown) => {
  const isAlreadyTold = error instanceof CommanderError;
  if (!isAlreadyTold) tell(`steplint: ${reasonOf(error)}`);
  exitWith(isAlreadyTold && error.exitCode === 0 ? EXIT.clean : EXIT.incomplete);
});
